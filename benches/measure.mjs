// What the parts of the benchmark share.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { DATA, eventshed } from "../tests/e2e/support/project.mjs";

export const PYTHON = process.env.PYTHON ?? "python3";

/**
 * Runs one of the reference scripts that come with the data.
 * @param {string} script
 * @param {...string} args
 * @returns {string}
 */
export function referenceTool(script, ...args) {
  return execFileSync(PYTHON, [join(DATA, "../tools", script), ...args], { encoding: "utf8" });
}

/**
 * @param {...string} args
 * @returns {Record<string, any>}
 */
export function json(...args) {
  return JSON.parse(eventshed(...args, "--json").toString());
}

/**
 * @param {() => unknown} work
 * @returns {number}
 */
export function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/**
 * @param {number[]} values
 * @returns {number}
 */
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * Prints a Markdown table, with numbers to three places.
 * @param {string} title
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 * @returns {void}
 */
export function printTable(title, header, rows) {
  console.log(`\n${title}\n`);
  for (const row of [header, header.map(() => "---"), ...rows]) {
    console.log(`| ${row.map((cell) => (typeof cell === "number" ? cell.toFixed(3) : cell)).join(" | ")} |`);
  }
}
