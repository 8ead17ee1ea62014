import assert from "node:assert/strict";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { eventshed, scratchFile } from "./support/project.mjs";
import { parseTable } from "./support/table.mjs";

const column = async (app, name) =>
  parseTable(await app.download())
    .map((row) => row[name])
    .join();

/** Loads the small file and opens its concert. */
async function openConcert(app) {
  await app.load(SMALL);
  await app.rows.first().click();
  await app.details.getByRole("checkbox").first().waitFor();
}

pageTest("two events are merged by picking one, and that is undone and redone", async (app) => {
  await openConcert(app);
  await app.button("Merge with…").click();
  await app.finish(() => app.rows.last().click());
  await app.details.getByText("4 photos").waitFor();
  await app.finish(() => app.button("Undo").click());
  assert.equal(await column(app, "event"), "1,1,1,2");
  await app.finish(() => app.button("Redo").click());
  assert.equal(await column(app, "event"), "1,1,1,1");
  await app.finish(() => app.button("Take back this event’s corrections").click());
  assert.equal(await column(app, "corrected"), ",,,");
});

pageTest("a neighbour is merged from the reason why it was not", async (app) => {
  await openConcert(app);
  await app.rows.last().click({ modifiers: ["Shift"] });
  await app.finish(() => app.button("Merge with Garden walk").click());
  assert.equal(await column(app, "event"), "1,1,1,1");
});

pageTest("an event is split at a photo, or by user", async (app) => {
  await openConcert(app);
  await app.finish(() => app.button("Split here").first().click());
  assert.equal(await column(app, "event"), "1,2,2,3");
  await app.finish(() => app.button("Undo").click());
  await app.button("ben 1").click();
  await app.finish(() => app.button("Split off").click());
  assert.equal(await column(app, "event"), "1,1,2,3");
});

pageTest("ticked photos become a new event, or move to another", async (app) => {
  await openConcert(app);
  await app.details.getByRole("checkbox").nth(1).check();
  await app.details
    .getByRole("checkbox")
    .nth(2)
    .click({ modifiers: ["Shift"] });
  await app.finish(() => app.button("New event").click());
  assert.equal(await column(app, "event"), "1,2,2,3");
  await app.details.getByRole("checkbox").check();
  await app.button("Move to…").click();
  await app.finish(() => app.rows.filter({ hasText: "Garden walk" }).click());
  assert.equal(await column(app, "event"), "1,2,2,1");
});

pageTest("a name and a type outlast other settings and more files, and export as truth", async (app) => {
  await openConcert(app);
  await app.page.getByLabel("Rename event").fill("<i>Ana’s night</i>");
  await app.finish(() => app.page.keyboard.press("Enter"));
  await app.finish(() => app.page.getByLabel("Type of event").selectOption("Protest"));
  await app.finish(() => app.button("Split and merge").click());
  await app.load(scratchFile("later.csv", "id,user,taken\n9,cy,2025-01-01 10:00\n"));
  await app.details.getByRole("heading", { name: "<i>Ana’s night</i>" }).waitFor();
  assert.match(await app.rows.filter({ hasText: "Ana’s night" }).innerText(), /Protest/);
  assert.deepEqual(
    parseTable(await app.export("Corrections")).map((row) => `${row.id} ${row.event_type}`),
    ["1 protest", "2 protest", "3 protest"],
  );
});

pageTest("a user or a word is excluded as by the command, and included again", async (app) => {
  await openConcert(app);
  await app.button("ben 1").click();
  await app.finish(() => app.button("Exclude").click());
  await app.button("Filters").click();
  await app.page.getByLabel("User or word to exclude").fill("flowers");
  await app.finish(() => app.button("Exclude this word").click());
  assert.equal(await app.summary.innerText(), "2 photos by 1 user, and 2 excluded");
  assert.ok(
    (await app.download()).equals(eventshed("run", SMALL, "--exclude-user", "ben", "--exclude-word", "flowers")),
  );
  await app.finish(() => app.button("Include ben again").click());
  assert.equal(await column(app, "event"), "1,1,1,");
});

pageTest("finding, renaming, merging and undoing need only the keyboard", async (app) => {
  const { keyboard } = app.page;
  await app.load(SMALL);
  await keyboard.press("/");
  await keyboard.press("Enter");
  await app.details.getByRole("heading", { name: "Velvet Owls" }).waitFor();
  await keyboard.press("r");
  await keyboard.type("Owls");
  await app.finish(() => keyboard.press("Enter"));
  await keyboard.press("m");
  await keyboard.press("ArrowDown");
  await app.finish(() => keyboard.press("Enter"));
  await app.listShows("Owls");
  await keyboard.press("Control+z");
  await keyboard.press("Control+z");
  await app.listShows("Velvet Owls", "Garden walk");
  await keyboard.press("2");
  await app.page.getByRole("img", { name: "Map of the listed events" }).waitFor();
});
