import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { App } from "./support/app.mjs";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { ROOT } from "./support/project.mjs";

const saved = (app) => app.page.getByText("Saved in this browser").waitFor();

async function rename(app, name) {
  await app.rows.first().click();
  await app.page.getByLabel("Rename event").fill(name);
  await app.finish(() => app.page.keyboard.press("Enter"));
}

async function secondTab(app, site) {
  const tab = new App(await app.page.context().newPage());
  await tab.page.goto(site.url);
  return tab;
}

pageTest("after a reload or a crash the work is on offer, until it is forgotten", async (app) => {
  await app.load(SMALL);
  await rename(app, "Owls at night");
  await saved(app);
  const table = await app.download();
  await app.page.reload();
  await app.page.getByText("1 correction").waitFor();
  await app.finish(() => app.button("Continue").click());
  assert.ok((await app.download()).equals(table));

  await rename(app, "Owls again");
  await saved(app);
  await app.page.workers()[0].evaluate(() => void Promise.reject(new WebAssembly.RuntimeError("unreachable")));
  await app.rows.last().click();
  await app.finish(() => app.button("Continue").click());
  await app.listShows("Owls again", "Garden walk");
  app.errors.length = 0;

  await app.button("Forget").click();
  await app.button("Save").click();
  await saved(app);
  await app.button("Forget").click();
  await app.page.getByText("Not saved").waitFor();
  const questions = [];
  app.page.on("dialog", (dialog) => {
    questions.push(dialog.type());
    return dialog.type() === "confirm" ? dialog.dismiss() : dialog.accept();
  });
  await app.button("Start over").click();
  await app.listShows("Owls again", "Garden walk");
  assert.deepEqual(questions, ["confirm"]);
  await app.page.reload();
  await app.button("Try a sample").waitFor();
  await app.page.waitForTimeout(500);
  assert.equal(await app.button("Continue").count(), 0);
});

pageTest("two tabs that correct one collection are told so, and both their works are kept", async (app, site) => {
  await app.load(SMALL);
  await saved(app);
  const other = await secondTab(app, site);
  await other.finish(() => other.button("Continue").click());
  await rename(other, "From the second tab");
  await saved(other);
  await app.page.bringToFront();
  await rename(app, "From the first tab");
  await app.page.getByText("open in another tab too").waitFor();
  await saved(app);
  for (const [place, name] of ["From the first tab", "From the second tab"].entries()) {
    const later = await secondTab(app, site);
    await later.finish(() => later.button("Continue").nth(place).click());
    await later.listShows(name, "Garden walk");
  }
});

pageTest("a full store is explained, and saving can be tried again", async (app, site) => {
  const devtools = await app.page.context().newCDPSession(app.page);
  const { origin } = new URL(site.url);
  await app.page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      IDBObjectStore.prototype.put = put;
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.load(SMALL);
  await app.page.getByText("because the browser’s storage is full").waitFor();
  await app.button("Save").click();
  await saved(app);
  assert.ok((await devtools.send("Storage.getUsageAndQuota", { origin })).usage > 1e6);
});

pageTest("a blocked store is explained, and the page works without it", async (app) => {
  await app.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await app.page.reload();
  await app.button("Try a sample").waitFor();
  await app.load(SMALL);
  await app.page.getByText("because the browser blocks storage").waitFor();
  await rename(app, "Owls at night");
  await app.listShows("Owls at night", "Garden walk");
});

pageTest("work that version 1 stored is still on offer", async (app) => {
  const file = readFileSync(join(ROOT, "tests/fixtures/version-1.eventshed"));
  const note = JSON.parse(readFileSync(join(ROOT, "tests/fixtures/version-1-stored-note.json"), "utf8"));
  const store = async ([bytes, note]) => {
    const request = indexedDB.open(`eventshed ${location.pathname}`, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("work");
    await new Promise((opened) => (request.onsuccess = opened));
    const work = request.result.transaction("work", "readwrite").objectStore("work");
    for (const [number, part] of [bytes.slice(0, 99), bytes.slice(99, 199), bytes.slice(199)].entries()) {
      work.put(new File([new Uint8Array(part)], ""), [note.slot, String(number)]);
    }
    work.put(note, ["note", note.slot]);
    await new Promise((stored) => (work.transaction.oncomplete = stored));
  };
  await app.page.evaluate(store, [[...file], note]);
  await app.page.reload();
  await app.finish(() => app.button("Continue").click());
  await app.listShows("Owls at night", "Muddy boots");
});
