// What a visit downloads, and the page's time and memory at ten times the usual size.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { ROOT } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { enlarged, printTable, SEED, timeDrop, workerMegabytes } from "./measure.mjs";

/** By the start of their names. */
const DOWNLOADS = {
  "Until the drop zone takes files": /^(index|start|door|icon|illustration)|\.css$/,
  "Then the page proper": /^app/,
  "Then the worker": /^worker/,
  "Then the text model and the towns": /^(default\.model|towns)/,
};

/** @returns {void} */
function downloads() {
  const files = readdirSync(join(ROOT, "dist"), { recursive: true, encoding: "utf8" });
  const bytes = (/** @type {string} */ file) => gzipSync(readFileSync(join(ROOT, "dist", file))).length;
  const kilobytes = (/** @type {RegExp} */ names) =>
    files.filter((file) => names.test(basename(file))).reduce((sum, file) => sum + bytes(file) / 1000, 0);
  const rows = Object.entries(DOWNLOADS).map(([step, names]) => [step, kilobytes(names).toFixed(0)]);
  printTable("Downloads, gzipped", ["Step", "KB"], rows);
}

/** @returns {Promise<void>} */
export async function size() {
  downloads();
  const [browser, site] = [await launchChromium(), await serveSite()];
  const measured = [];
  for (const file of [enlarged(437_370, "xml"), enlarged(4_373_700, "xml")]) {
    const app = await App.open(browser, site.url);
    const { events, types, peak } = await timeDrop(app, file, "types-shown", () => workerMegabytes(app));
    await app.page.getByText("Saved in this browser").waitFor({ timeout: 120_000 });
    measured.push([statSync(file).size / 1e6, events, types, Math.max(peak, await workerMegabytes(app))]);
    await app.page.context().close();
  }
  const [usual, large] = measured;
  const names = ["XML file, MB", "To `events-shown`, s", "To `types-shown`, s", "All workers at their peak, MB"];
  printTable(
    `Ten times the size, in the page; seed ${SEED}`,
    ["", "437,370 photos", "4,373,700 photos", "Ratio"],
    names.map((name, row) => [name, usual[row], large[row], large[row] / usual[row]]),
  );
  await browser.close();
  site.close();
}
