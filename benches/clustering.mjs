// How well each method finds the true events.

import { join } from "node:path";
import { DATA, eventshed, SCRATCH } from "../tests/e2e/support/project.mjs";
import { json, printTable } from "./measure.mjs";

const METHODS = ["default", "split-merge", "common-sense"];
const SETS = [
  ["Lyon, events only", "lyon/event-photos.csv", "lyon/event-truth.csv"],
  ["Lyon, in the crowd", "lyon/photos.csv", "lyon/truth.csv", "--crowd"],
  ["SED sample", "sed2013-sample/photos.xml", "sed2013-sample/truth.csv"],
  ["last.fm", "lyon/lastfm-photos.csv", "lyon/lastfm-truth.csv"],
];

/** @returns {void} */
export function clustering() {
  const result = join(SCRATCH, "result.csv");
  const rows = SETS.map(([name, photos, truth, ...options]) => [
    name,
    ...METHODS.map((method) => {
      eventshed("run", join(DATA, photos), "--method", method, "--out", result);
      return json("score", join(DATA, truth), result, ...options).f1;
    }),
  ]);
  printTable("Events: B-cubed F1", ["Data", ...METHODS], rows);
}
