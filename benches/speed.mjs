// Times as ratios to T, the time that lxml needs to read the large XML file in the same run.

import { join } from "node:path";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { eventshed, SCRATCH } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { median, printTable, referenceTool, SEED, seconds, timeDrop } from "./measure.mjs";

const ROUNDS = 3;

/** @returns {Promise<void>} */
export async function speed() {
  const inputs = [
    ["437,370 photos, XML", "437370", "large.xml"],
    ["437,370 photos, CSV", "437370", "large.csv"],
    ["2,000 photos, XML", "2000", "small.xml"],
  ].map(([name, photos, file]) => {
    referenceTool("enlarge.py", photos, join(SCRATCH, file), "--seed", SEED);
    return { name, file: join(SCRATCH, file) };
  });
  const [browser, site] = [await launchChromium(), await serveSite()];
  const baselines = [];
  /** @type {Map<string, number[]>} */
  const times = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    baselines.push(Number(referenceTool("read_with_lxml.py", inputs[0].file)));
    for (const { name, file } of inputs) {
      const app = await App.open(browser, site.url);
      const { events, types, longestTask } = await timeDrop(app, file, "types-shown");
      /** @type {Record<string, number>} */
      const measured = {
        "Page: drop to `events-shown`": events,
        "Page: drop to `types-shown`": types,
        "Page: longest main-thread task (0 if under 50 ms)": longestTask,
      };
      await app.page.context().close();
      measured["Command: the whole `run`"] = seconds(() => eventshed("run", file, "--out", join(SCRATCH, "out.csv")));
      for (const [work, time] of Object.entries(measured)) {
        times.set(`${name} | ${work}`, [...(times.get(`${name} | ${work}`) ?? []), time]);
      }
    }
  }
  await browser.close();
  site.close();
  const baseline = median(baselines);
  printTable(
    `Speed: medians of ${ROUNDS}, seed ${SEED}. T = ${baseline.toFixed(2)} s`,
    ["Input", "Work", "Seconds", "Over T"],
    [...times].map(([work, all]) => [work, median(all), median(all) / baseline]),
  );
}
