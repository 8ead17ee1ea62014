import assert from "node:assert/strict";
import { join } from "node:path";
import { pageTest } from "./support/harness.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { DATA, eventshed, NEEDS_DATA, SAMPLE, scratchFile } from "./support/project.mjs";

pageTest("the sample is marked as made up and shows events, types and scores", async (app) => {
  await app.trySample();
  assert.match(await app.summary.innerText(), /photos by 20 users\s+Made-up sample/);
  assert.match(await app.rows.filter({ hasText: "Saltmarsh Sessions" }).first().innerText(), /Concert[\s\S]*Jul 202/);
  await (await app.tab("Scores")).getByText("NMI").first().waitFor();
  assert.ok(
    app.requests.some((url) => url.endsWith("default.model")),
    "the requests of workers are watched too",
  );
});

pageTest("files dragged onto the page become events, and replace the sample", async (app) => {
  await app.trySample();
  await app.finish(() => app.drop(SMALL));
  assert.equal(await app.summary.innerText(), "4 photos by 2 users");
  assert.deepEqual((await app.rows.first().innerText()).split("\n"), [
    "Velvet Owls",
    "Concert",
    "1 May 2024 · Paris · 3 photos · 2 users",
  ]);
});

pageTest("a second drop adds to the first, and the report lists what was repaired", async (app) => {
  await app.load(SMALL);
  await app.load(scratchFile("more.csv", "id,user,taken,lat,lon\n9,cy,2020-01-01,95,0\n"));
  assert.equal(await app.summary.innerText(), "5 photos by 3 users");
  const report = await app.tab("Import report");
  await report.getByText("1 row repaired: the place is out of range").click();
  assert.match(await report.innerText(), /line 2\s+95, 0/);
});

pageTest("a broken file is named with its line and cause, and changes nothing", async (app) => {
  await app.load(SMALL);
  const before = await app.download();
  const broken = scratchFile("broken.xml", '<photos>\n<photo id="7">\n<title>x</tags>\n</photo></photos>');
  await app.choose(SAMPLE[0], broken);
  assert.match(await app.alert.innerText(), /broken\.xml, line 3: malformed XML: <title> is closed by <\/tags>/);
  assert.deepEqual(await app.download(), before);
});

pageTest("dates that could run either way are asked about", async (app) => {
  await app.choose(scratchFile("dates.csv", "id,taken\n1,01/02/2024 10:00\n"));
  await app.finish(() => app.button("Month first").click());
  assert.match(await app.rows.innerText(), /2 Jan 2024/);
});

pageTest("Cancel stops a large import, ends its parsers and keeps what was loaded", async (app) => {
  await app.load(SMALL);
  const before = await app.download();
  await app.choose(largeTable(900_000));
  await app.page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  assert.equal(await app.page.getByRole("status").innerText(), "Reading files");
  const parsersEnded = Promise.all(
    app.page
      .workers()
      .slice(1)
      .map((parser) => parser.waitForEvent("close")),
  );
  assert.ok(app.page.workers().length > 1);
  await app.button("Cancel").click();
  await parsersEnded;
  assert.equal(await app.summary.innerText(), "4 photos by 2 users");
  assert.deepEqual(await app.download(), before);
});

pageTest("markup in a user's text stays text", async (app) => {
  await app.load(scratchFile("markup.csv", "id,user,taken,tags\n1,<img src=x>,2024-01-01,<b>bold</b>\n"));
  await app.rows.click();
  await app.details.getByText("<img src=x>").first().waitFor();
  assert.equal(await app.page.locator("main img, main b:text-is('bold')").count(), 0);
});

pageTest("Start over returns to the drop zone", async (app) => {
  await app.trySample();
  await app.button("Start over").click();
  await app.button("Try a sample").waitFor();
  await app.load(SMALL);
  assert.equal(await app.heading.innerText(), "2 events");
});

const ELSEWHERE = { context: { timezoneId: "Pacific/Auckland", locale: "tr-TR" } };
const DOWNLOADS = [
  ["the sample", () => SAMPLE, {}],
  ["a file that several workers parse", () => [largeTable(100_000)], {}],
  ["the SED sample", () => ["photos.xml", "truth.csv"].map((name) => join(DATA, "sed2013-sample", name)), NEEDS_DATA],
  ["Lyon", () => [join(DATA, "lyon/photos.csv")], NEEDS_DATA],
];
for (const [name, files, options] of DOWNLOADS) {
  pageTest(
    `the download equals the command's output for ${name}`,
    async (app) => {
      await app.load(...files());
      assert.ok((await app.download()).equals(eventshed("run", ...files())));
    },
    { ...ELSEWHERE, ...options },
  );
}
