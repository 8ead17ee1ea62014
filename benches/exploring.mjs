// How quickly the page answers the user, with 437,370 photos loaded.

import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { enlarged, median, printTable, SEED, timeDrop } from "./measure.mjs";

/**
 * Sends a key to the image in each frame, and times the frame from its start to the end of its painting.
 * @param {App} app
 * @returns {Promise<number[]>} Milliseconds.
 */
function frames(app) {
  return app.canvas.evaluate(async (canvas) => {
    const keys = ["ArrowLeft", "ArrowRight", "+", "ArrowLeft", "ArrowDown", "+", "ArrowRight", "+", "-", "-", "-"];
    const times = [];
    for (const key of Array(12).fill(keys).flat()) {
      const start = new Promise((begun) => requestAnimationFrame(() => begun(performance.now())));
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      const begun = /** @type {number} */ (await start);
      await new Promise((painted) => setTimeout(painted));
      times.push(performance.now() - begun);
    }
    return times;
  });
}

/**
 * From an input to the frame that shows the list's new heading.
 * @param {App} app
 * @param {() => Promise<unknown>} action
 * @returns {Promise<number>} Milliseconds.
 */
async function untilListed(app, action) {
  const watch = await app.heading.evaluateHandle((heading) => {
    let start = 0;
    for (const type of ["input", "click"])
      addEventListener(type, (event) => (start ||= event.timeStamp), { capture: true, once: true });
    const shown = new Promise((done) => {
      const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
      new MutationObserver(painted).observe(heading, { characterData: true, childList: true, subtree: true });
    });
    return { shown };
  });
  await action();
  const time = await watch.evaluate(({ shown }) => shown);
  await app.page.waitForTimeout(400);
  return /** @type {number} */ (time);
}

/** @returns {Promise<void>} */
export async function exploring() {
  const file = enlarged(437_370, "csv");
  const [browser, site] = [await launchChromium(), await serveSite()];
  const app = await App.open(browser, site.url);
  const { longestTask } = await timeDrop(app, file, "types-shown");
  await app.page.waitForTimeout(8000);
  const tasks = await app.page.evaluateHandle(() => {
    const seen = { longest: 0 };
    new PerformanceObserver(
      (list) => (seen.longest = Math.max(seen.longest, ...list.getEntries().map((task) => task.duration))),
    ).observe({ type: "longtask" });
    return seen;
  });
  const frameTimes = await frames(app);
  const searches = [];
  for (const text of ["concert", "fete lumieres", "m", "tram", "nuit son", "basilique", ""])
    searches.push(await untilListed(app, () => app.search.fill(text)));
  const filters = [];
  for (const type of ["Protest", "Sports", "Protest", "Sports"]) {
    filters.push(await untilListed(app, () => app.page.locator(".filters .chip", { hasText: type }).click()));
  }
  for (const step of [
    () => app.rows.first().click(),
    () => app.button("Split").click(),
    () => app.tab("Map"),
    () => app.tab("Overview"),
  ]) {
    await step();
    await app.page.waitForTimeout(1500);
  }
  /** @type {(name: string, times: number[]) => string[]} */
  const row = (name, times) => [name, median(times).toFixed(0), Math.max(...times).toFixed(0)];
  printTable(
    `Exploring 437,370 photos, in milliseconds; seed ${SEED}`,
    ["Work", "Median", "Longest"],
    [
      row("A frame while panning and zooming", frameTimes),
      row("A search, until it is painted", searches),
      row("A filter, likewise", filters),
      ["A main-thread task while loading (0 if under 50)", "", (1000 * longestTask).toFixed(0)],
      ["The same while exploring every view", "", (await tasks.evaluate((seen) => seen.longest)).toFixed(0)],
    ],
  );
  await browser.close();
  site.close();
}
