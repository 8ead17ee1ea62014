import assert from "node:assert/strict";
import { test } from "node:test";
import { App, launchChromium } from "./support/app.mjs";
import { pageTest } from "./support/harness.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { serveSite } from "./support/site.mjs";

for (const missing of ["worker_loader.js", "worker_bg.wasm"]) {
  pageTest(
    `without ${missing} the page says so, and works once it is back`,
    async (app, site) => {
      await app.choose(SMALL);
      assert.match(await app.alert.innerText(), /worker could not start/);
      site.missing.clear();
      await app.load(SMALL);
      assert.equal(await app.heading.innerText(), "2 events");
    },
    { missing },
  );
}

pageTest(
  "without the model the events still show, with a message",
  async (app, site) => {
    await app.choose(SMALL);
    assert.match(await app.alert.innerText(), /default\.model could not be loaded: the server answered 404/);
    assert.equal(await app.rows.count(), 2);
    site.missing.clear();
    await app.finish(() => app.button("Find types").click());
    assert.match(await app.rows.first().innerText(), /Concert/);
  },
  { missing: "models/default.model" },
);

pageTest("a parser that cannot start fails only its file", async (app, site) => {
  await app.load(SMALL);
  site.missing.add("worker_bg.wasm");
  await app.choose(largeTable(50_000));
  assert.match(await app.alert.innerText(), /large-50000\.csv: cannot be read: A background worker could not start/);
  assert.equal((await app.download()).toString().trim().split("\n").length, 5);
  app.errors.length = 0;
});

test("running out of memory gives a message and a usable page", async (running) => {
  const [browser, site] = [await launchChromium("--js-flags=--wasm-max-mem-pages=1000"), await serveSite()];
  running.after(() => Promise.all([browser.close(), site.close()]));
  const app = await App.open(browser, site.url);
  await app.choose(largeTable(400_000));
  assert.match(await app.alert.innerText(), /worker stopped: it may have run out of memory/);
  await app.load(SMALL);
  assert.equal(await app.heading.innerText(), "2 events");
});

pageTest("a trap inside a promise is noticed too", async (app) => {
  await app.load(SMALL);
  await app.page.workers()[0].evaluate(() => void Promise.reject(new WebAssembly.RuntimeError("unreachable")));
  await app.rows.first().click();
  assert.match(await app.alert.innerText(), /worker stopped: it may have run out of memory/);
  app.errors.length = 0;
});

pageTest("a worker that vanishes without a word is noticed", async (app) => {
  await app.page.clock.install();
  await app.page.reload();
  await app.choose(SMALL);
  await app.rows.getByText("Concert").waitFor();
  const [worker] = app.page.workers();
  await Promise.all([worker.waitForEvent("close"), worker.evaluate(() => void setTimeout(() => self.close()))]);
  await app.choose(SMALL);
  await app.button("Cancel").waitFor();
  await app.page.clock.runFor(62_000);
  assert.match(await app.alert.innerText(), /has not answered for a minute/);
});

pageTest("starting over ends the worker that held the collection", async (app) => {
  // The parsers start last in the rehearsal.
  while (app.page.workers().length < 2) await app.page.waitForEvent("worker");
  await app.load(SMALL);
  const ended = app.page.workers()[0].waitForEvent("close");
  await app.button("Start over").click();
  await ended;
  await app.load(SMALL);
  assert.equal(await app.heading.innerText(), "2 events");
});
