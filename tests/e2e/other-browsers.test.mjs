import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { launchChromium } from "./support/app.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { drawnJpeg } from "./support/photos.mjs";
import { scratchFile } from "./support/project.mjs";
import { serveSite } from "./support/site.mjs";
import { drive } from "./support/webdriver.mjs";

const lacks = (...programs) => programs.filter((program) => spawnSync("which", [program]).status !== 0).join(" and ");
const BROWSERS = [
  ["Firefox", lacks("geckodriver"), ["geckodriver"], { "moz:firefoxOptions": { args: ["-headless"] } }],
  [
    "WebKit",
    lacks("WebKitWebDriver", "xvfb-run"),
    ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", "WebKitWebDriver"],
    {},
  ],
];

const painter = await launchChromium();
const photo = scratchFile("4.jpg", await drawnJpeg(await painter.newPage(), 1));
await painter.close();

for (const [name, missing, command, capabilities] of BROWSERS) {
  test(`the main path works in ${name}`, { skip: missing !== "" && `skipped: no ${missing}` }, async (running) => {
    const site = await serveSite();
    running.after(site.close);
    const browser = await drive(command, capabilities);
    running.after(browser.close);
    const row = (text) => `//*[@role="option"][contains(., "${text}")]`;
    const isPainted = (label) => `const canvas = document.querySelector('canvas[aria-label^="${label}"]');
      return new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 20`;
    await browser.open(site.url);
    await browser.until("const input = document.querySelector('#files'); input.hidden = false; return true");
    await browser.type('//input[@id="files"]', `${SMALL}\n${photo}`);
    await browser.until("return performance.getEntriesByName('types-shown').length");
    assert.match(await browser.text(row("Velvet Owls")), /Concert[\s\S]*Paris · 3 photos · 2 users/);
    await browser.until(isPainted("User-time image"));
    await browser.click(row("Garden walk"));
    await browser.text('//dd[contains(., "from its pictures")]');
    await browser.click('//button[contains(., "Merge with")]');
    await browser.click(row("Velvet Owls"));
    assert.match(await browser.text(row("4 photos")), /1 May – 1 Jun 2024/);
    await browser.click('//button[@role="tab"][.="Map"]');
    await browser.until(isPainted("Map"));
    // Large files are read another way, and by a pool of workers.
    await browser.type('//input[@id="files"]', largeTable(50_000));
    await browser.text('//*[contains(@class, "summary")][contains(., "by 979 users")]');
  });
}
