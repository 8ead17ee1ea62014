import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { drawnJpeg, scratchFolder, twoOutings } from "./support/photos.mjs";
import { DATA, eventshed, NEEDS_DATA, ROOT, scratchFile } from "./support/project.mjs";
import { serveSite } from "./support/site.mjs";
import { parseTable } from "./support/table.mjs";

const loadedPictures = (within) =>
  within
    .locator(".thumbnail img")
    .evaluateAll((all) => Promise.all(all.map((img) => img.decode().then(() => img.naturalWidth))));

pageTest("a dropped folder becomes events with covers and thumbnails, and lists what it cannot read", async (app) => {
  const outings = await twoOutings(app.page);
  const broken = [
    ["empty.jpg", ""],
    ["100CANON/cut.jpg", outings[0][1].subarray(0, 300)],
    [".hidden/a.jpg", outings[0][1]],
  ];
  await app.finish(() => app.drop(scratchFolder("DCIM", [...outings, ...broken])));
  assert.equal(await app.summary.innerText(), "7 photos");
  assert.equal((await loadedPictures(app.rows.filter({ hasText: "1 Aug 2024" })))[0], 320);
  await app.rows.filter({ hasText: "1 Aug 2024" }).click();
  await app.details.getByText("from its pictures").waitFor();
  assert.deepEqual(await loadedPictures(app.details), [320, 320, 320]);
  assert.match(
    await (await app.tab("Import report")).textContent(),
    /DCIM\/empty\.jpg[\s\S]*1 picture kept without pixels.*DCIM\/100CANON\/cut\.jpg/,
  );
});

pageTest("a chosen folder's paths are in the table, and its albums in a zip", async (app) => {
  const outings = await twoOutings(app.page);
  await app.finish(() => app.page.locator("#folder").setInputFiles(scratchFolder("card", outings)));
  assert.deepEqual(
    parseTable(await app.download()).map((row) => row.path),
    outings.map(([path]) => `card/${path}`),
  );
  const files = Object.entries(unzipSync(await app.export("Albums")));
  assert.deepEqual(
    files.map(([, bytes]) => Buffer.from(bytes)),
    outings.map(([, bytes]) => bytes),
  );
  assert.match(files[5][0], /^2024-08-01 [^/]+\/IMG_0002\.JPG$/);
  await app.rows.filter({ hasText: "1 May 2024" }).click();
  assert.deepEqual(
    Object.keys(unzipSync(await app.download("Download album"))),
    files.slice(0, 3).map(([name]) => name),
  );
});

pageTest("what pictures need is fetched only when they arrive", async (app) => {
  const fetched = () =>
    ["looker", "safetensors", "default-pixels"].filter((part) => app.requests.some((url) => url.includes(part)));
  await app.load(SMALL);
  assert.deepEqual(fetched(), []);
  await app.load(scratchFile("1.jpg", await drawnJpeg(app.page, 1)));
  assert.equal(fetched().length, 3);
  assert.deepEqual(
    parseTable(await app.download()).map((row) => row.photo_type_from),
    ["text and pixels", "text", "text", "text"],
  );
});

pageTest(
  "a site without the encoder says that it uses the paper's visual model",
  async (app) => {
    const photo = scratchFolder("alone", [["a.jpg", await drawnJpeg(app.page, 1)]]);
    await app.finish(() => app.drop(photo));
    await app.page.getByText("Using the paper’s visual model").waitFor();
    const [page, command] = [await app.download(), eventshed("run", photo, "--model", "visual")].map(
      (table) => parseTable(table)[0],
    );
    assert.deepEqual({ ...page, path: "" }, { ...command, path: "" });
  },
  { missing: "encoder/model.safetensors" },
);

pageTest("pictures at a record's address load only after the user agrees to the named host", async (app) => {
  const other = await serveSite();
  other.extra.set("icon.svg", readFileSync(join(ROOT, "www/icon.svg")));
  try {
    await app.load(scratchFile("linked.csv", `id,taken,url\n1,2024-05-01 20:00,${other.url}icon.svg\n`));
    await app.rows.first().click();
    await app.details.getByText(`This contacts ${new URL(other.url).host},`).waitFor();
    assert.deepEqual(
      app.requests.filter((url) => url.startsWith(other.url)),
      [],
    );
    await app.button("Load pictures from the web").click();
    assert.ok((await loadedPictures(app.details))[0] > 0);
    app.allow((url) => url === `${other.url}icon.svg`);
  } finally {
    other.close();
  }
});

pageTest("a composite model is trained with its α, and its score is plotted against α", async (app) => {
  const files = [];
  for (let id = 0; id < 20; id++) files.push([`${id}.jpg`, await drawnJpeg(app.page, id + 1)]);
  const rows = files.map((_, id) => `${id},${["cello sonata,music", "muddy boots,hike"][id % 2]}`);
  await app.finish(() =>
    app.drop(scratchFolder("labelled", [...files, ["labels.csv", `id,title,event_type\n${rows.join("\n")}`]])),
  );
  const panel = await app.tab("Train");
  await app.button("Composite (run 5)").click();
  await panel.getByLabel("α").fill("0.8");
  await app.button("Train").click();
  const figure = panel.getByRole("figure").filter({ hasText: "Macro F1 on 20 pairs by α" });
  assert.match(await figure.innerText(), /The model has α = 0\.8/);
  assert.equal(await figure.locator("circle").count(), 7 + 1);
});

pageTest(
  "events come before pixels, looking can be cancelled and resumed, and the command finds the same types",
  async (app) => {
    const images = join(DATA, "images/photos");
    const names = readdirSync(images).slice(0, 400);
    const folder = scratchFolder(
      "images",
      names.map((name) => [name, readFileSync(join(images, name))]),
    );
    await app.drop(folder);
    await app.page.getByText("Looking at the pictures").waitFor();
    assert.equal(await app.summary.innerText(), "400 photos");
    await app.button("Cancel").click();
    await app.finish(() => app.page.getByRole("button", { name: /Look at \d+ more pictures/ }).click());
    const [page, command] = [await app.download(), eventshed("run", folder)].map(parseTable);
    const agreed = page.filter(
      (row, at) => row.photo_type === command[at].photo_type && row.photo_type_from === "pixels",
    );
    assert.ok(agreed.length >= 396, `${agreed.length} of 400`);
  },
  NEEDS_DATA,
);
