import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { eventshed, ROOT } from "./support/project.mjs";

const WITH_CACHE = { context: { serviceWorkers: "allow" } };
const DIST = join(ROOT, "dist");
const RELEASE = readdirSync(DIST).find((name) => /^[0-9a-f]{12}$/.test(name));
const isKept = (app) => app.page.waitForFunction(() => navigator.serviceWorker.controller);

pageTest(
  "after one visit the page works without its host",
  async (app, site) => {
    await isKept(app);
    site.close();
    await app.page.reload();
    await app.button("Try a sample").waitFor();
    await app.load(SMALL);
    assert.ok((await app.download()).equals(eventshed("run", SMALL)));
    await app.tab("Map");
    await app.page.waitForTimeout(1000);
    assert.equal(await app.alert.count(), 0);
  },
  WITH_CACHE,
);

pageTest(
  "a new release takes no file from the one that is cached",
  async (app, site) => {
    await isKept(app);
    const next = "0123456789ab";
    for (const file of readdirSync(DIST, { recursive: true }).filter((file) => /\.\w+$/.test(file))) {
      const content = readFileSync(join(DIST, file));
      site.extra.set(
        file.replace(RELEASE, next),
        file.includes(RELEASE) ? content : String(content).replaceAll(RELEASE, next),
      );
    }
    await app.page.reload();
    app.requests.length = 0;
    await app.button("Try a sample").waitFor();
    await app.load(SMALL);
    assert.deepEqual(
      app.requests.filter((url) => url.includes(RELEASE)),
      [],
    );
    assert.ok(app.requests.some((url) => url.endsWith(`${next}/models/default.model`)));
  },
  WITH_CACHE,
);

pageTest("the policy refuses scripts that are not the site's own, and the licences are a click away", async (app) => {
  const refused = await app.page.evaluate(async () => {
    const violation = new Promise((seen) =>
      document.addEventListener("securitypolicyviolation", (event) => seen(event.violatedDirective)),
    );
    document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    return [await violation, window.ran];
  });
  assert.deepEqual(refused, ["script-src-elem", undefined]);
  await app.page.getByRole("link", { name: "Licences" }).click();
  assert.match(await app.page.locator("body").innerText(), /GeoNames[\s\S]*Natural Earth[\s\S]*leptos \(MIT\)/);
});

pageTest("files are taken before the rest of the page has come, and none is lost", async (app) => {
  const { promise: held, resolve: release } = Promise.withResolvers();
  await app.page.route("**/app_bg.wasm", (route) => held.then(() => route.continue()));
  await app.page.reload();
  await app.button("Choose files").waitFor();
  await app.drop(SMALL);
  await app.page.getByText("the rest of the page is loading").waitFor();
  await app.finish(async () => release());
  assert.equal(await app.heading.innerText(), "2 events");
  assert.equal(await app.page.getByRole("main").count(), 1);
});

for (const missing of ["app_loader.js", "app_bg.wasm"]) {
  pageTest(`without ${missing} the drop zone says so`, async (app, site) => {
    site.missing.add(missing);
    await app.page.reload();
    assert.match(await app.alert.innerText(), /could not be loaded\. Reload/);
    app.errors.length = 0;
  });
}
