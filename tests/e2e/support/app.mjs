// The page object: the page as a user meets it.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {import("playwright-core").Browser} Browser */

/**
 * @param {...string} args
 * @returns {Promise<Browser>}
 */
export function launchChromium(...args) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args });
}

export class App {
  /** @type {string[]} */
  requests = [];
  /** @type {Error[]} */
  errors = [];
  /** @type {((url: string) => boolean)[]} Requests to other origins that a test expects. */
  allowed = [];
  /** @type {App[]} */
  otherProfiles = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.rows = page.getByRole("listbox", { name: "Events" }).getByRole("option");
    this.heading = page.getByRole("region", { name: "Events" }).getByRole("heading");
    this.summary = page.locator(".summary");
    this.canvas = page.getByRole("img", { name: "User-time image" });
    this.details = page.getByRole("region", { name: "Selected event" });
    this.alert = page.getByRole("alert");
    this.search = page.getByRole("searchbox", { name: "Search events" });
    page.context().on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.errors.push(error));
  }

  /**
   * Opens the page in a fresh profile.
   * @param {Browser} browser
   * @param {string} url
   * @param {import("playwright-core").BrowserContextOptions} [options]
   * @returns {Promise<App>}
   */
  static async open(browser, url, options = {}) {
    const app = await App.visit(browser, url, options);
    await app.page.waitForFunction(() => performance.getEntriesByName("page-ready").length > 0);
    return app;
  }

  /**
   * @param {Browser} browser
   * @param {string} url
   * @param {import("playwright-core").BrowserContextOptions} [options]
   * @returns {Promise<App>}
   */
  static async visit(browser, url, options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
      ...options,
    });
    const app = new App(await context.newPage());
    await app.page.goto(url);
    return app;
  }

  /**
   * Opens an address as someone else would.
   * @param {string} url
   * @returns {Promise<App>}
   */
  async freshProfile(url) {
    const other = await App.visit(/** @type {Browser} */ (this.page.context().browser()), url);
    this.otherProfiles.push(other);
    return other;
  }

  /**
   * @param {string} name
   * @returns {Locator}
   */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /**
   * @param {string} name
   * @returns {Promise<Locator>} The tab's panel.
   */
  async tab(name) {
    await this.page.getByRole("tab", { name }).click();
    return this.page.getByRole("tabpanel");
  }

  /**
   * Does something, and waits until its events have their types.
   * @param {() => Promise<unknown>} action
   * @returns {Promise<void>}
   */
  async finish(action) {
    await this.page.evaluate(() => performance.clearMarks());
    await action();
    const isDone = () => performance.getEntriesByName("types-shown").length > 0;
    await this.page.waitForFunction(isDone, undefined, { polling: 50, timeout: 60_000 });
  }

  /**
   * @param {...string} paths
   * @returns {Promise<void>}
   */
  choose(...paths) {
    return this.page.locator("input[type=file][multiple]").first().setInputFiles(paths);
  }

  /**
   * @param {...string} paths
   * @returns {Promise<void>}
   */
  load(...paths) {
    return this.finish(() => this.choose(...paths));
  }

  /** @returns {Promise<void>} */
  trySample() {
    return this.finish(() => this.button("Try a sample").click());
  }

  /**
   * Drags files from the desktop onto the page.
   * @param {...string} files
   * @returns {Promise<void>}
   */
  async drop(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      const data = { items: [], files, dragOperationsMask: 1 };
      await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }

  /**
   * @param {string} [button]
   * @returns {Promise<Buffer>}
   */
  async download(button = "Download CSV") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFile(await download.path());
  }

  /**
   * @param {string} button In the export dialog.
   * @returns {Promise<Buffer>}
   */
  async export(button) {
    await this.button("Export…").click();
    return this.download(button);
  }

  /**
   * @param {(url: string) => boolean} isExpected
   * @returns {void}
   */
  allow(isExpected) {
    this.allowed.push(isExpected);
  }

  /**
   * Waits until the list has just these events.
   * @param {...string} names
   * @returns {Promise<void>}
   */
  async listShows(...names) {
    const hasThem = (/** @type {string[]} */ names) =>
      [...document.querySelectorAll(".event-row .name")].map((name) => name.textContent).join() === names.join();
    await this.page.waitForFunction(hasThem, names, { polling: 50, timeout: 10_000 });
  }

  /**
   * Does something, and waits until the UT-image has changed.
   * @param {() => Promise<unknown>} action
   * @returns {Promise<void>}
   */
  async changesPicture(action) {
    const before = await this.picture();
    await action();
    for (let frames = 0; (await this.picture()) === before; frames++) {
      if (frames > 150) throw new Error(`The image did not change after ${action}`);
    }
  }

  /** @returns {Promise<string[]>} What axe finds serious, and whether the page is wider than the screen. */
  async violations() {
    await this.page.waitForTimeout(400);
    await this.page.evaluate(axe.source);
    return this.page.evaluate(async () => {
      const { violations } = /** @type {import("axe-core").AxeResults} */ (await /** @type {any} */ (window).axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      return document.documentElement.scrollWidth > innerWidth ? [...found, "wider than the screen"] : found;
    });
  }

  /** @returns {Promise<string>} The UT-image once pending frames are drawn. */
  picture() {
    return this.canvas.evaluate(async (canvas) => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      return /** @type {HTMLCanvasElement} */ (canvas).toDataURL();
    });
  }
}
