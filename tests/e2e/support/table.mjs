// CSV, read by a parser that is not ours.

import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";

/**
 * @param {string} path
 * @returns {Record<string, string>[]}
 */
export function readTable(path) {
  return parse(readFileSync(path), { columns: true });
}
