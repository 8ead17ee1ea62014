// How well types are found.

import { join } from "node:path";
import { DATA } from "../tests/e2e/support/project.mjs";
import { json, printTable } from "./measure.mjs";

/** @returns {void} */
export function types() {
  const { macro_f1, event_f1 } = json("train", join(DATA, "sed2013-types"));
  printTable("Types: SED 2013 over the given folds", ["Macro F1", "Event or not"], [[macro_f1, event_f1]]);
}
