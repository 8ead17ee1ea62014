// One browser for a file of tests; a fresh site and profile for each test.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { App, launchChromium } from "./app.mjs";
import { serveSite } from "./site.mjs";

const browser = await launchChromium();
after(() => browser.close());

/**
 * Every test also shows that the page raised no error and asked no other origin for anything.
 * @param {string} name
 * @param {(app: App, site: import("./site.mjs").Site) => Promise<void>} body
 * @param {{skip?: string | false, missing?: string, context?: import("playwright-core").BrowserContextOptions}} [options]
 * @returns {void}
 */
export function pageTest(name, body, { skip, missing, context } = {}) {
  test(name, { skip }, async (running) => {
    const site = await serveSite();
    running.after(site.close);
    if (missing) site.missing.add(missing);
    const app = await App.open(browser, site.url, context);
    try {
      await body(app, site);
      for (const { errors, requests, allowed } of [app, ...app.otherProfiles]) {
        assert.deepEqual(missing ? [] : errors, []);
        const foreign = requests.filter((url) => new URL(url).origin !== new URL(site.url).origin);
        assert.deepEqual(
          foreign.filter((url) => !allowed.some((is) => is(url))),
          [],
        );
      }
    } finally {
      for (const { page } of [app, ...app.otherProfiles]) await page.context().close();
    }
  });
}
