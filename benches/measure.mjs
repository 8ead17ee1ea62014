// What the parts of the benchmark share.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, eventshed, SCRATCH } from "../tests/e2e/support/project.mjs";

export const SEED = process.env.SEED ?? String(Date.now() % 1000);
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
 * Made from the Lyon records with this run's seed, once.
 * @param {number} photos
 * @param {"xml" | "csv"} ending
 * @returns {string} Its path.
 */
export function enlarged(photos, ending) {
  const file = join(SCRATCH, `enlarged-${photos}.${ending}`);
  if (!existsSync(file)) referenceTool("enlarge.py", String(photos), file, "--seed", SEED);
  return file;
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
 * @param {() => number | Promise<number>} measure
 * @returns {Promise<number>}
 */
export async function medianOfThree(measure) {
  return median([await measure(), await measure(), await measure()]);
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

/**
 * Drops a file or folder on a fresh page, as long after it has loaded as finding a file takes, and waits for a mark.
 * @param {import("../tests/e2e/support/app.mjs").App} app
 * @param {string} path
 * @param {string} mark
 * @param {() => Promise<number>} [gauge] Read again and again meanwhile, for its peak.
 * @returns {Promise<{events: number, types: number, longestTask: number, peak: number}>} Times in seconds.
 */
export async function timeDrop(app, path, mark, gauge) {
  await app.page.waitForTimeout(2000);
  const watch = await app.page.evaluateHandle(() => {
    const seen = { start: 0, longestTask: 0 };
    addEventListener("drop", (event) => (seen.start = event.timeStamp), true);
    const observer = new PerformanceObserver((tasks) => {
      for (const task of tasks.getEntries()) seen.longestTask = Math.max(seen.longestTask, task.duration);
    });
    observer.observe({ type: "longtask" });
    return seen;
  });
  await app.drop(path);
  let peak = 0;
  while (!(await app.page.evaluate((mark) => performance.getEntriesByName(mark).length > 0, mark))) {
    if (await app.alert.count()) throw new Error(await app.alert.innerText());
    peak = Math.max(peak, (await gauge?.()) ?? 0);
    await app.page.waitForTimeout(gauge ? 100 : 400);
  }
  const times = await watch.evaluate((seen) => {
    const [events, types] = ["events-shown", "types-shown"].map(
      (mark) => (performance.getEntriesByName(mark)[0]?.startTime - seen.start) / 1000,
    );
    return { events, types, longestTask: seen.longestTask / 1000 };
  });
  return { ...times, peak };
}

/**
 * The WebAssembly memory of all workers that are alive. It never shrinks, and a busy worker tells it late.
 * @param {import("../tests/e2e/support/app.mjs").App} app
 * @returns {Promise<number>}
 */
export async function workerMegabytes(app) {
  const ask = 'import("./worker.js").then((glue) => glue.default()).then((wasm) => wasm.memory.buffer.byteLength)';
  const sizes = await Promise.all(app.page.workers().map((worker) => worker.evaluate(ask).catch(() => 0)));
  return sizes.map(Number).reduce((sum, size) => sum + size / 1e6, 0);
}

/**
 * The resident memory of the largest renderer, which holds the page and all its workers. Linux only.
 * @param {import("../tests/e2e/support/app.mjs").Browser} browser
 * @returns {Promise<number>}
 */
export async function rendererMegabytes(browser) {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  await devtools.detach();
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  return Math.max(
    ...renderers.map(({ id }) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024),
  );
}
