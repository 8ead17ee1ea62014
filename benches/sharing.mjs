// What links hold, and how long saving and reopening take.

import { statSync } from "node:fs";
import { join } from "node:path";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { DATA, eventshed, SCRATCH } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { enlarged, medianOfThree, printTable, SEED, seconds, timeDrop } from "./measure.mjs";

/**
 * @param {App} app
 * @returns {Promise<string[][]>} A row for each length of link.
 */
async function links(app) {
  await app.load(join(DATA, "lyon/photos.csv"));
  await app.button("Show them").click();
  const rows = [];
  for (const length of ["Short", "Long"]) {
    await app.button("Share…").click();
    await app.page.getByRole("dialog").getByText(length, { exact: true }).click();
    const link = await app.page.getByLabel("Link", { exact: true }).inputValue();
    const held = /It holds ([\d,]+)/.exec(await app.page.getByText("It holds").innerText());
    rows.push([length, String(link.length), String(held?.[1])]);
    await app.page.keyboard.press("Escape");
  }
  return rows;
}

/** @returns {Promise<void>} */
export async function sharing() {
  const [browser, site] = [await launchChromium(), await serveSite()];
  /** @type {<T>(work: (app: App) => Promise<T>) => Promise<T>} */
  const onFreshPage = async (work) => {
    const app = await App.open(browser, site.url);
    return work(app).finally(() => app.page.context().close());
  };
  printTable("Links of Lyon's events", ["Link", "Characters", "Events"], await onFreshPage(links));

  const saved = join(SCRATCH, "shared.eventshed");
  const rows = [];
  for (const file of [enlarged(437_370, "xml"), enlarged(437_370, "csv")]) {
    eventshed("run", file, "--out", saved);
    const onPage = (/** @type {string} */ file) =>
      onFreshPage(async (app) => (await timeDrop(app, file, "types-shown")).types);
    const byCommand = (/** @type {string} */ file) => seconds(() => eventshed("run", file, "--format", "sed"));
    const megabytes = (statSync(saved).size / 1e6).toFixed(0);
    rows.push([
      file.slice(-3),
      megabytes,
      await medianOfThree(async () => (await onPage(saved)) / (await onPage(file))),
      await medianOfThree(() => byCommand(saved) / byCommand(file)),
    ]);
  }
  printTable(
    `Reopening a result of 437,370 photos, over the time of its import: medians of 3, seed ${SEED}`,
    ["Imported from", "Result file, MB", "Page, to `types-shown`", "Command"],
    rows,
  );
  const out = join(SCRATCH, "exported");
  const timeTo = (/** @type {string} */ format) =>
    seconds(() => eventshed("run", saved, "--format", format, "--out", out));
  const least = timeTo("sed");
  printTable(
    "The command on that result file, over its time for the `sed` format",
    ["Format", "Time"],
    ["photos", "events", "json", "geojson", "report", "result"].map((format) => [format, timeTo(format) / least]),
  );
  await browser.close();
  site.close();
}
