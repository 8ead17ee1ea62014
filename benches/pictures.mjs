// How fast pictures are read, and how well their types are found.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { App, launchChromium } from "../tests/e2e/support/app.mjs";
import { dated, drawnJpeg, scratchFolder } from "../tests/e2e/support/photos.mjs";
import { DATA, eventshed } from "../tests/e2e/support/project.mjs";
import { serveSite } from "../tests/e2e/support/site.mjs";
import { parseTable } from "../tests/e2e/support/table.mjs";
import { medianOfThree, printTable, rendererMegabytes, seconds, timeDrop } from "./measure.mjs";

const IMAGES = join(DATA, "images");

/** @returns {Promise<void>} */
export async function pictures() {
  const [browser, site] = [await launchChromium(), await serveSite()];
  const painter = await browser.newPage();
  const [small, large] = [await drawnJpeg(painter, 1, 640), await drawnJpeg(painter, 1, 4000)];
  await painter.close();
  /** @type {(name: string, jpeg: Buffer, count: number) => string} */
  const outings = (name, jpeg, count) => {
    const taken = (/** @type {number} */ id) => new Date(1.5e12 + Math.floor(id / 40) * 6e8 + id * 6e4);
    return scratchFolder(
      name,
      Array.from({ length: count }, (_, id) => [`${Math.floor(id / 1000)}/IMG_${id}.JPG`, dated(jpeg, taken(id))]),
    );
  };
  const wider = parseTable(readFileSync(join(IMAGES, "truth.csv"))).filter((row) => row.source !== "miniplaces");
  const inputs = [
    {
      name: "320 px",
      folder: scratchFolder(
        "wider",
        wider.map(({ id }) => [`${id}.jpg`, readFileSync(join(IMAGES, `photos/${id}.jpg`))]),
      ),
    },
    { name: `12 megapixels, ${(large.length / 1e6).toFixed(1)} MB`, folder: outings("large", large, 100) },
    { name: "The same", folder: outings("larger", large, 400) },
  ];
  const rows = [];
  for (const { name, folder } of inputs) {
    const count = readdirSync(folder, { recursive: true }).filter((path) => /jpg$/i.test(String(path))).length;
    const app = await App.open(browser, site.url);
    const { types, peak } = await timeDrop(app, folder, "types-shown", () => rendererMegabytes(browser));
    const page = parseTable(await app.download());
    await app.page.context().close();
    /** @type {Record<string, string>[]} */
    let command = [];
    const time = seconds(() => (command = parseTable(eventshed("run", folder))));
    const agreed = page.filter((row, at) => row.photo_type === command[at].photo_type).length;
    rows.push([
      name,
      String(count),
      (count / types).toFixed(0),
      (count / time).toFixed(0),
      peak.toFixed(0),
      agreed / count,
    ]);
  }
  printTable(
    "Pictures: from the drop to `types-shown`, the encoder's start included",
    ["Input", "Photos", "Page, a second", "Command, a second", "Page's peak, MB", "Types agree"],
    rows,
  );
  const many = outings("many", small, 10_000);
  const events = await medianOfThree(async () => {
    const app = await App.open(browser, site.url);
    return (await timeDrop(app, many, "events-shown").finally(() => app.page.context().close())).events;
  });
  printTable(
    "Events from EXIF, median of 3",
    ["Input", "Drop to `events-shown`, s"],
    [["10,000 JPEGs in a folder", events]],
  );
  await browser.close();
  site.close();
}
