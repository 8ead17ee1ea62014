import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { DATA, eventshed, NEEDS_DATA, ROOT, SAMPLE, SCRATCH, scratchFile } from "./support/project.mjs";

const OLD_MODEL = join(ROOT, "tests/fixtures/version-1.model");

pageTest("a type shows its confidence and words, and an event without text is unknown", async (app) => {
  await app.load(SMALL, scratchFile("bare.csv", "id,user,taken,title\n9,cy,2020-01-05 10:00,IMG_0009\n"));
  await app.rows.first().click();
  assert.equal(await app.page.getByLabel("Type of event").inputValue(), "concert");
  assert.match(await app.details.innerText(), /\d+% sure, from\s+concert/);
  assert.match(await app.rows.filter({ hasText: "5 Jan 2020" }).innerText(), /Unknown/);
});

pageTest("the paper's models load only when chosen, and match the command", async (app) => {
  await app.trySample();
  const fetched = (file) => app.requests.some((url) => url.endsWith(file));
  assert.deepEqual(["tagger.bin", "ontology.bin", "text.model"].filter(fetched), []);
  await app.finish(() => app.page.getByLabel("Types by").selectOption({ index: 1 }));
  assert.deepEqual(["tagger.bin", "ontology.bin"].filter(fetched), ["tagger.bin"]);
  await app.finish(() => app.page.getByLabel("Types by").selectOption({ index: 2 }));
  assert.ok((await app.download()).equals(eventshed("run", SAMPLE[0], "--model", "text-ontology")));
});

pageTest("training gives the command's model, and a cell of the confusion matrix opens its photos", async (app) => {
  await app.trySample();
  await app.tab("Train");
  await app.button("Train").click();
  await app.page.getByRole("button", { name: "Protest taken for Protest" }).click();
  assert.match(await app.page.getByRole("list", { name: "Photos of the cell" }).innerText(), /rally/);
  eventshed("train", ...SAMPLE, "--out", join(SCRATCH, "own.model"));
  assert.ok((await app.download("Save model")).equals(readFileSync(join(SCRATCH, "own.model"))));
  await app.finish(() => app.button("Use this model").click());
  await (await app.tab("Scores")).getByText("was trained on these labels").waitFor();
});

pageTest("training can be cancelled", async (app) => {
  await app.trySample();
  await app.tab("Train");
  await app.button("Train").click();
  await app.button("Cancel").click();
  assert.ok((await app.download()).equals(eventshed("run", SAMPLE[0])));
  assert.equal(await app.button("Save model").count(), 0);
});

pageTest("training without labels says what is missing", async (app) => {
  await app.load(SMALL);
  await app.tab("Train");
  await app.button("Train").click();
  assert.match(await app.alert.innerText(), /no photo has a type to learn from/);
});

pageTest("a dropped model is used, even before the photos, and a damaged one changes nothing", async (app) => {
  await app.choose(OLD_MODEL);
  await app.page.getByText("Types will be found with version-1.model").waitFor();
  await app.load(scratchFile("walk.csv", "taken,title\n2024-01-05 10:00,Muddy boots\n"));
  await app.choose(scratchFile("cut.model", readFileSync(OLD_MODEL).subarray(0, 900)));
  assert.match(await app.alert.innerText(), /cut\.model: the model is damaged or cut short/);
  assert.match(await app.rows.innerText(), /Hike/);
});

pageTest(
  "scoring the shipped model on its own training data says so",
  async (app) => {
    await app.load(...["event-photos.csv", "event-truth.csv"].map((name) => join(DATA, "lyon", name)));
    await (await app.tab("Scores")).getByText("was trained on these labels").waitFor();
  },
  NEEDS_DATA,
);
