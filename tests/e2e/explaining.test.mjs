import assert from "node:assert/strict";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { eventshed, SAMPLE, scratchFile } from "./support/project.mjs";

pageTest("the details say why parts were joined, and why a chosen event was not", async (app) => {
  await app.load(SMALL);
  await app.rows.first().click();
  await app.button("Why joined").click();
  await app.details.getByText(/1 photo by ben on 1 May 2024 joined 2 others/).waitFor();
  assert.match(await app.details.innerText(), /30 min apart.*share “/);
  await app.rows.last().click({ modifiers: ["Shift"] });
  assert.match(await app.details.locator(".chosen").innerText(), /Garden Walk[\s\S]*31 days apart, lie 19\.\d km/i);
});

pageTest("an edition leads to the others of its series, and flagged dates are marked", async (app) => {
  await app.trySample();
  await app.rows.filter({ hasText: "Lantern Festival" }).filter({ hasText: "Dec 2022" }).click();
  await app.button("2024").click();
  await app.details.getByText(/Dec 2024 · Bristol/).waitFor();
  assert.match(await app.details.innerText(), /photos with a flagged date/);
});

pageTest("the one control of the default method matches --grain", async (app) => {
  await app.trySample();
  await app.finish(() => app.page.getByLabel("Grain").fill("-5"));
  assert.ok((await app.download()).equals(eventshed("run", SAMPLE[0], "--grain", "-5")));
});

pageTest("Tune plots F1, applies the best settings and marks the score as tuned", async (app) => {
  await app.trySample();
  await app.finish(() => app.button("Split and merge").click());
  const scores = await app.tab("Scores");
  await app.finish(() => app.button("Tune").click());
  const [, before, after] = (await scores.getByText("F1 went from").innerText()).match(/([\d.]+) to ([\d.]+)/);
  assert.ok(Number(after) > Number(before));
  await app.page.getByRole("tab", { name: `F1 ${after}, tuned` }).waitFor();
  await scores.getByRole("cell", { name: "Split and merge (shown; tuned on this same data)" }).waitFor();
  assert.equal(await scores.locator("figure svg").count(), 3);
});

pageTest("a dropped submission joins the comparison, and an error leads to its event", async (app) => {
  await app.load(SMALL, scratchFile("truth.csv", "id,event\n1,gig\n2,gig\n3,other-gig\n4,walk\n"));
  await app.load(scratchFile("run7.txt", "1 a\n2 a\n3 b\n4 c\n"));
  await app.button("Submission").last().click();
  const table = app.page.getByRole("region", { name: "Comparison" });
  assert.match(await table.getByRole("row", { name: "run7.txt" }).innerText(), /100\.00\s+100\.00/);
  assert.equal(await table.getByRole("row").count(), 7);
  await table.getByRole("button", { name: "gig + other-gig" }).first().click();
  await app.details.getByRole("heading", { name: "Velvet Owls" }).waitFor();
});
