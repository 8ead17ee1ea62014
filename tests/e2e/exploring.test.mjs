import assert from "node:assert/strict";
import { pageTest } from "./support/harness.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { eventshed, SAMPLE, scratchFile } from "./support/project.mjs";

/** The middle of the rightmost dot in colour or grey, in page coordinates. */
function lastDot(app) {
  return app.canvas.evaluate((canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height - 30);
    const box = canvas.getBoundingClientRect();
    for (let x = width - 1; x > 0; x--)
      for (let y = 0; y < height; y++) {
        const at = 4 * (y * width + x);
        if (data[at + 3] > 0 && data[at + 2] < 200) return { x: box.x + x - 3, y: box.y + y + 1 };
      }
  });
}

pageTest("hovering over a dot shows its photo, and clicking selects its event in the list", async (app) => {
  await app.load(SMALL);
  const { x, y } = await lastDot(app);
  await app.page.mouse.move(x, y);
  assert.match(await app.page.getByRole("tooltip").innerText(), /Garden walk[\s\S]*ana · 2024-06-01 10:00:00/);
  await app.page.mouse.click(x, y);
  assert.match(await app.page.locator(".event-row[aria-selected=true]").innerText(), /Garden walk/);
});

pageTest("selecting in the list marks the event in the UT-image and opens its details", async (app) => {
  await app.load(SMALL);
  await app.rows.first().click();
  assert.match(await app.details.innerText(), /Velvet Owls[\s\S]*ben/);
  const first = await app.picture();
  await app.page.keyboard.press("ArrowDown");
  await app.details.getByRole("heading", { name: "Garden walk" }).waitFor();
  assert.notEqual(await app.picture(), first);
});

pageTest("dragging pans, the wheel zooms, and Show all goes back", async (app) => {
  await app.load(SMALL);
  const [whole, start] = [await app.picture(), await lastDot(app)];
  await app.page.mouse.move(600, 300);
  await app.page.mouse.down();
  await app.page.mouse.move(400, 300);
  await app.page.mouse.up();
  await app.picture();
  assert.ok(Math.abs((await lastDot(app)).x - (start.x - 200)) <= 1);
  await app.page.mouse.wheel(0, -50);
  await app.picture();
  assert.ok((await lastDot(app)).x > start.x - 170);
  await app.button("Show all").click();
  assert.equal(await app.picture(), whole);
});

pageTest("the list scrolls to its last event", async (app) => {
  await app.load(largeTable(50_000));
  await app.search.fill("walk");
  await app.page.getByLabel("Order of events").selectOption("By date");
  await app.page.locator("#event-0").waitFor();
  await app.page.getByText("clusters are left out").waitFor({ state: "detached" });
  const count = Number((await app.heading.innerText()).replace(/\D/g, ""));
  await app.page.getByRole("listbox").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await app.page.locator(`#event-${count - 1}`).click();
  assert.ok((await app.rows.count()) < 100);
});

pageTest("the method and its thresholds give the same result as the command's options", async (app) => {
  await app.trySample();
  await app.finish(() => app.button("Common sense").click());
  await app.page.getByLabel("Time gap").fill("3");
  await app.finish(() => app.page.keyboard.press("Enter"));
  assert.ok((await app.download()).equals(eventshed("run", SAMPLE[0], "--method", "common-sense", "--time-gap", "3")));
});

pageTest("a threshold out of range is refused and put back", async (app) => {
  await app.load(SMALL);
  await app.finish(() => app.button("Split and merge").click());
  await app.page.getByLabel("Similarity").fill("7");
  await app.page.keyboard.press("Enter");
  assert.match(await app.alert.innerText(), /similarity must be from 0 to 1, not 7/);
  assert.equal(await app.page.getByLabel("Similarity").inputValue(), "0.05");
});

pageTest("a label file dropped later is asked about, and scores once it is the truth", async (app) => {
  await app.load(SMALL);
  await app.load(scratchFile("labels.txt", "a\t1\na\t2\nb\t3\nc\t4\n"));
  await app.button("Truth").last().click();
  await app.page.getByRole("tab", { name: "F1 0.800" }).waitFor();
});
