import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { pageTest } from "./support/harness.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { scratchFolder, twoOutings } from "./support/photos.mjs";
import { eventshed, ROOT, scratchFile } from "./support/project.mjs";

pageTest("every format, and a large gzipped table, give the command's result", async (app) => {
  const folder = join(ROOT, "tests/fixtures/formats");
  const files = readdirSync(folder).map((name) => join(folder, name));
  files.push(scratchFile("large.csv.gz", gzipSync(readFileSync(largeTable(40_000)))));
  await app.load(...files);
  assert.ok((await app.download()).equals(eventshed("run", ...files)));
});

pageTest("photos in a zip get their thumbnails and types", async (app, site) => {
  await app.finish(async () => app.drop(scratchFolder("outings", await twoOutings(app.page))));
  const other = await app.freshProfile(site.url);
  await other.load(scratchFile("albums.zip", await app.export("Albums")));
  await other.rows.first().click();
  await other.details.getByText("from its pictures").waitFor();
  const isDrawn = () =>
    [...document.querySelectorAll(".photo-grid img")].filter((image) => image.naturalWidth).length === 3;
  await other.page.waitForFunction(isDrawn);
});

pageTest("the columns of an unsure table are asked for, with a guess", async (app) => {
  await app.choose(
    scratchFile("odd.csv", readFileSync(SMALL, "utf8").replace(/.*/, "Ref,Who,Shot,lat,lon,title,Words")),
  );
  const dialog = app.page.getByRole("dialog");
  await dialog.getByRole("cell", { name: "Garden walk" }).waitFor();
  assert.equal(await dialog.getByLabel("Shot").inputValue(), "taken");
  assert.deepEqual(await app.violations(), []);
  for (const [name, field] of Object.entries({ Ref: "Id", Who: "User", Words: "Tags" })) {
    await dialog.getByLabel(new RegExp(`^${name}`)).selectOption(field);
  }
  await app.finish(() => app.button("Read the file").click());
  assert.ok((await app.download()).equals(eventshed("run", SMALL)));
});

pageTest("the records before a fault are on offer", async (app) => {
  await app.choose(scratchFile("cut.csv", `${readFileSync(SMALL)}5,ana,2024-07-01 10:00,,,"Cut`));
  await app.finish(() => app.button("Take the 4 records before it").click());
  assert.match(await (await app.tab("Import report")).innerText(), /the file is broken here/);
});

pageTest(
  "times in UTC are marked until a zone is named, whatever the viewer's own",
  async (app) => {
    const file = scratchFile("utc.csv", "id,user,taken\n1,ana,2024-05-01T20:00Z\n");
    await app.load(file);
    await app.rows.click();
    await app.details.getByText("20:00 UTC").waitFor();
    await app.tab("Import report");
    await app.page.getByLabel("Time zone").fill("Asia/Tokyo");
    await app.finish(() => app.button("Apply").click());
    await app.rows.getByText("2 May 2024").first().waitFor();
    assert.ok((await app.download()).equals(eventshed("run", file, "--timezone", "Asia/Tokyo")));
  },
  { context: { timezoneId: "America/Lima" } },
);
