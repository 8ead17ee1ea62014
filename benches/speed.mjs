// Times as ratios to T, the time that lxml needs to read the large XML file in the same run.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { eventshed, SCRATCH, scratchFile } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { parseTable } from "../tests/e2e/support/table.mjs";
import { enlarged, median, PYTHON, printTable, referenceTool, SEED, seconds, timeDrop } from "./measure.mjs";

const ROUNDS = 3;
const WORK = [
  "Page: drop to `events-shown`",
  "Page: drop to `types-shown`",
  "Page: a changed grain to redrawn events",
  "Page: longest main-thread task (0 if under 50 ms)",
  "Command: the whole `run`",
];

/**
 * @param {App} app
 * @returns {Promise<number>} Seconds.
 */
async function timeChangedGrain(app) {
  await app.page.getByText("Saved in this browser").waitFor();
  const watch = await app.page.evaluateHandle(() => {
    const seen = { start: 0 };
    addEventListener("input", (event) => (seen.start = event.timeStamp), true);
    return seen;
  });
  await app.finish(() => app.page.getByLabel("Grain").fill("1"));
  return watch.evaluate(({ start }) => (performance.getEntriesByName("events-shown")[0].startTime - start) / 1000);
}

/** @returns {Promise<void>} */
export async function speed() {
  const [xml, csv] = [enlarged(437_370, "xml"), enlarged(437_370, "csv")];
  const records = parseTable(readFileSync(csv)).map((record) => JSON.stringify(record));
  execFileSync(PYTHON, ["-m", "zipfile", "--create", `${xml}.zip`, xml]);
  const inputs = {
    XML: xml,
    CSV: csv,
    JSON: scratchFile("enlarged.json", `[${records.splice(0).join(",\n")}]`),
    "Zipped XML": `${xml}.zip`,
    "2,000 photos, XML": enlarged(2000, "xml"),
  };
  const [browser, site] = [await launchChromium(), await serveSite()];
  const [baselines, rounds] = [/** @type {number[]} */ ([]), /** @type {number[][][]} */ ([])];
  for (let round = 0; round < ROUNDS; round++) {
    baselines.push(Number(referenceTool("read_with_lxml.py", xml)));
    rounds.push([]);
    for (const file of Object.values(inputs)) {
      const app = await App.open(browser, site.url);
      const { events, types, longestTask } = await timeDrop(app, file, "types-shown");
      const changed = await timeChangedGrain(app);
      await app.page.context().close();
      const command = seconds(() => eventshed("run", file, "--out", join(SCRATCH, "out.csv")));
      rounds[round].push([events, types, changed, longestTask, command]);
    }
  }
  await browser.close();
  site.close();
  const baseline = median(baselines);
  const cell = (/** @type {number} */ time) => `${(time / baseline).toFixed(2)} T (${time.toFixed(2)} s)`;
  printTable(
    `Speed with 437,370 photos: medians of ${ROUNDS}, seed ${SEED}. T = ${baseline.toFixed(2)} s`,
    ["Work", ...Object.keys(inputs)],
    WORK.map((name, work) => [
      name,
      ...rounds[0].map((_, input) => cell(median(rounds.map((round) => round[input][work])))),
    ]),
  );
}
