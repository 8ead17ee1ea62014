// CSV, read by a parser that is not ours.

import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";

/**
 * @param {string} path
 * @returns {Record<string, string>[]}
 */
export function readTable(path) {
  return parseTable(readFileSync(path));
}

/**
 * @param {Buffer} content
 * @returns {Record<string, string>[]}
 */
export function parseTable(content) {
  return parse(content, { columns: true, bom: true });
}
