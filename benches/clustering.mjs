// How well each method finds the true events.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, eventshed, SCRATCH, scratchFile } from "../tests/e2e/support/project.mjs";
import { readTable } from "../tests/e2e/support/table.mjs";
import { json, printTable } from "./measure.mjs";

const METHODS = ["default", "split-merge", "common-sense"];
const FESTIVAL = "fete-des-lumieres";
const RESULT = join(SCRATCH, "result.csv");

/**
 * @param {string} truth
 * @returns {string} A copy without the festival's editions.
 */
function withoutFestival(truth) {
  const rows = readFileSync(join(DATA, truth), "utf8").split("\n");
  return scratchFile(truth.replace("/", "-"), rows.filter((row) => !row.includes(`,${FESTIVAL}`)).join("\n"));
}

/** @returns {void} */
function methods() {
  const sets = [
    ["Lyon, events only", "lyon/event-photos.csv", join(DATA, "lyon/event-truth.csv")],
    [
      "The same without the Fête des Lumières",
      "lyon/event-photos.csv",
      withoutFestival("lyon/event-truth.csv"),
      "--crowd",
    ],
    ["Lyon, in the crowd", "lyon/photos.csv", join(DATA, "lyon/truth.csv"), "--crowd"],
    ["The same without the Fête des Lumières", "lyon/photos.csv", withoutFestival("lyon/truth.csv"), "--crowd"],
    ["SED sample", "sed2013-sample/photos.xml", join(DATA, "sed2013-sample/truth.csv")],
    ["last.fm", "lyon/lastfm-photos.csv", join(DATA, "lyon/lastfm-truth.csv")],
  ];
  const rows = sets.map(([name, photos, truth, ...options]) => [
    name,
    ...METHODS.map((method) => {
      eventshed("run", join(DATA, photos), "--method", method, "--out", RESULT);
      return json("score", truth, RESULT, ...options).f1;
    }),
  ]);
  printTable("Events: B-cubed F1 with the shipped settings", ["Data", ...METHODS], rows);
}

/** @returns {void} */
function crossValidated() {
  const collections = ["", "event-"].flatMap((part) => [
    "--collection",
    ...["photos", "truth"].map((file) => join(DATA, `lyon/${part}${file}.csv`)),
  ]);
  /** @type {{photos: string, all: {f1: number}, without: {f1: number}}[]} */
  const sets = JSON.parse(eventshed("fit", "links", ...collections, "--without", FESTIVAL).toString());
  printTable(
    "Events: the default method, cross-validated by year",
    ["Data", "F1", "Without the Fête des Lumières"],
    sets.map(({ photos, all, without }) => [photos.slice(DATA.length + 1), all.f1, without.f1]),
  );
}

/** @returns {void} */
function notability() {
  eventshed("run", join(DATA, "lyon/photos.csv"), "--out", RESULT);
  const rows = readTable(RESULT);
  const ranked = [
    ...new Set(rows.toSorted((a, b) => Number(b.notability) - Number(a.notability)).map((row) => row.event)),
  ];
  const clusterOf = new Map(rows.map((row) => [row.id, row.event]));
  /** @type {Map<string, string[]>} */
  const clusters = new Map();
  for (const { id, event } of readTable(join(DATA, "lyon/event-truth.csv"))) {
    clusters.set(event, [...(clusters.get(event) ?? []), clusterOf.get(id) ?? ""]);
  }
  /** @type {(own: string[]) => string} */
  const commonest = (own) =>
    own.toSorted((a, b) => own.filter((c) => c === b).length - own.filter((c) => c === a).length)[0];
  const ranks = [...clusters.values()].map((own) => ranked.indexOf(commonest(own)));
  printTable(
    `Notability: Lyon's ${ranks.length} labelled events among ${ranked.length} clusters`,
    ["In the top 500", "In the top 1,000"],
    [[500, 1000].map((top) => String(ranks.filter((rank) => rank < top).length))],
  );
}

/** @returns {void} */
function landmarks() {
  const rows = METHODS.map((method) => {
    eventshed("run", join(DATA, "landmarks/photos.csv"), "--method", method, "--out", RESULT);
    const photos = readTable(RESULT);
    const days = photos.map((row) => (Date.parse(row.event_end) - Date.parse(row.event_start)) / 864e5 || 0);
    const moved = photos.filter((row) => ["wrong_year", "outside_event"].includes(row.date_flag));
    return [method, Math.max(...days).toFixed(0), String(moved.length)];
  });
  printTable("Landmarks", ["Method", "Longest event, days", "Photos joined across a doubted date"], rows);
}

/** @returns {void} */
export function clustering() {
  methods();
  notability();
  landmarks();
  crossValidated();
}
