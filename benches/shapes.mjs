// Collections of an awkward shape, against the usual one of the same size.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { eventshed, SCRATCH } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { enlarged, printTable, SEED, seconds, timeDrop } from "./measure.mjs";

/** @typedef {(photo: string, number: number) => string} Change Rewrites the XML of one photo. */

const METHODS = ["default", "split-merge", "common-sense"];
/** @type {(photo: string, name: string, value: string) => string} */
const withAttribute = (photo, name, value) =>
  photo.replace(new RegExp(` ${name}=("[^"]*"|'[^']*')`), ` ${name}="${value}"`);
/** @type {(photo: string, tags: string) => string} */
const withTags = (photo, tags) => photo.replace(/<tags>[\s\S]*<\/tags>/, `<tags>${tags}</tags>`);
/** @type {Change} */
const inOneSquare = (photo, number) => {
  const [lat, lon] = [45.757 + (number % 97) / 1e5, 4.832 + (number % 89) / 1e5];
  const placed = withAttribute(withAttribute(photo, "latitude", lat.toFixed(5)), "longitude", lon.toFixed(5));
  return placed.replace(/dateTaken="[\d-]{10}/, 'dateTaken="2003-07-14');
};

/** @type {Record<string, Change>} */
const SHAPES = {
  "One user has them all": (photo) => withAttribute(photo, "username", "one"),
  "Each has its own user": (photo, number) => withAttribute(photo, "username", `user${number}`),
  "All on one day in one square": inOneSquare,
  "All with one timestamp": (photo) => withAttribute(photo, "dateTaken", "2003-07-14 12:34:56"),
  "All with the same tag": (photo) => withTags(photo, "<tag>lanterns</tag>"),
  "One event of 100,000 photos": (photo, number) =>
    number < 100_000 ? withTags(inOneSquare(photo, number), "<tag>lanterns</tag><tag>parade</tag>") : photo,
  "No text": (photo) => photo.replace(/<title>[\s\S]*<\/tags>/, ""),
  "No places": (photo) => photo.replace(/<location .*<\/location>/, ""),
};

/** @returns {Promise<void>} */
export async function shapes() {
  const [browser, site, usual] = [await launchChromium(), await serveSite(), enlarged(437_370, "xml")];
  /** @type {(file: string) => Promise<number[]>} */
  const times = async (file) => {
    const app = await App.open(browser, site.url);
    const { types } = await timeDrop(app, file, "types-shown");
    await app.page.context().close();
    const run = (/** @type {string} */ method) => eventshed("run", file, "--method", method, "--out", `${file}.csv`);
    return [types, ...METHODS.map((method) => seconds(() => run(method)))];
  };
  const [usualTimes, xml, shaped] = [await times(usual), readFileSync(usual, "latin1"), join(SCRATCH, "shaped.xml")];
  const rows = [];
  for (const [name, change] of Object.entries(SHAPES)) {
    let number = 0;
    writeFileSync(
      shaped,
      xml.replace(/<photo [\s\S]*?<\/photo>/g, (photo) => change(photo, number++)),
      "latin1",
    );
    rows.push([name, ...(await times(shaped)).map((time, column) => time / usualTimes[column])]);
  }
  printTable(
    `Awkward shapes of 437,370 photos, over the usual time; seed ${SEED}`,
    ["Shape", "Page, to `types-shown`", ...METHODS.map((method) => `Command, \`${method}\``)],
    rows,
  );
  await browser.close();
  site.close();
}
