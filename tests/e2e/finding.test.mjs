import assert from "node:assert/strict";
import { pageTest } from "./support/harness.mjs";
import { largeTable, SMALL } from "./support/made-up.mjs";
import { SAMPLE, scratchFile } from "./support/project.mjs";

pageTest("a search ignores case and accents, and fades the other events in the image", async (app) => {
  await app.load(SMALL);
  await app.changesPicture(async () => {
    await app.search.fill("GÄRDEN");
    await app.listShows("Garden walk");
  });
  await app.search.fill("nothing");
  await app.page.getByText("No event matches.").waitFor();
  await app.button("Clear filters").click();
  await app.listShows("Velvet Owls", "Garden walk");
});

pageTest("the list is filtered by type, dates, users, size and town, and sorted", async (app) => {
  await app.load(SMALL);
  await app.page.getByRole("button", { name: "Concert 1" }).click();
  await app.listShows("Velvet Owls");
  await app.button("Filters").click();
  const fields = [
    ["From", "2024-06-01", "Garden walk"],
    ["To", "2024-05-01", "Velvet Owls"],
    ["User", "ben", "Velvet Owls"],
    ["Town", "versai", "Garden walk"],
    ["Users, at least", "2", "Velvet Owls"],
    ["Photos, at least", "3", "Velvet Owls"],
  ];
  for (const [label, value, name] of fields) {
    await app.button("Clear filters").click();
    await app.listShows("Velvet Owls", "Garden walk");
    await app.page.getByLabel(label, { exact: true }).fill(value);
    await app.listShows(name);
  }
  await app.button("Clear filters").click();
  await app.page.getByLabel("Order of events").selectOption("Newest first");
  await app.listShows("Garden walk", "Velvet Owls");
});

pageTest("a crowd's list says how many clusters it leaves out, and shows them when asked", async (app) => {
  await app.load(
    largeTable(50_000),
    scratchFile(
      "lone.csv",
      `user,taken\n${Array.from({ length: 300 }, (_, id) => `lone${id},${1700 + id}-06-01 10:00`).join("\n")}`,
    ),
  );
  const number = async (locator) => Number((await locator.innerText()).replace(/\D/g, ""));
  const [likely, others] = [await number(app.heading), await number(app.page.getByText("clusters are left out"))];
  await app.button("Show them").click();
  await app.page.getByRole("heading", { name: `${(likely + others).toLocaleString("en")} events` }).waitFor();
  assert.ok(others >= 300);
});

pageTest("each stage, layout, colouring and order of rows draws another image, with its legend", async (app) => {
  await app.trySample();
  const legend = app.page.getByRole("list", { name: "Legend" });
  for (const stage of ["Photos", "Split", "Merged"]) await app.changesPicture(() => app.button(stage).click());
  for (const [menu, option] of [
    ["Layout", "Paper’s layout"],
    ["Order of rows", "Rows by name"],
    ["Order of rows", "Rows by shared events"],
    ["Colours", "Colour by type"],
  ]) {
    await app.changesPicture(() => app.page.getByLabel(menu, { exact: true }).selectOption(option));
  }
  assert.match(await legend.innerText(), /Concert/);
  await app.page.getByLabel("Colours").selectOption("Colour against truth");
  await legend.getByText("Split from its event").waitFor();
});

pageTest("finding a user, the minimap, keys and a pinch move the image", async (app) => {
  await app.load(largeTable(50_000));
  await app.page.getByText("Stronger where photos overlap").waitFor();
  await app.changesPicture(() => app.page.getByLabel("Find a user").fill("USER512"));
  await app.page.getByText("Stronger where photos overlap").waitFor({ state: "detached" });
  await app.changesPicture(() => app.canvas.press("+"));
  await app.changesPicture(() => app.page.locator(".minimap").click({ position: { x: 20, y: 10 } }));
  const devtools = await app.page.context().newCDPSession(app.page);
  const touch = (type, ...xs) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 400 })) });
  const shownShare = async () => (await app.page.locator(".minimap .window").boundingBox()).width;
  const before = await shownShare();
  await app.changesPicture(async () => {
    await touch("touchStart", 900, 1000);
    await touch("touchMove", 800, 1100);
    await touch("touchEnd");
  });
  assert.ok((await shownShare()) < before);
});

pageTest(
  "the image has a pixel for each of the screen's",
  async (app) => {
    await app.load(SMALL);
    assert.equal(await app.canvas.evaluate((canvas) => canvas.width / canvas.clientWidth), 2);
  },
  { context: { deviceScaleFactor: 2 } },
);

pageTest("the map shows the listed events, selects one, and filters by its area", async (app) => {
  await app.load(SMALL);
  await app.rows.last().click();
  await app.button("Show on the map").click();
  const map = app.page.getByRole("img", { name: "Map of the listed events" });
  await app.button("Close details").click();
  await app.page.waitForTimeout(300);
  await map.hover();
  assert.match(await app.page.getByRole("tooltip").innerText(), /Garden walk/);
  await map.click();
  await app.details.getByRole("heading", { name: "Garden walk" }).waitFor();
  await app.button("List only this area").click();
  await app.listShows("Garden walk");
});

pageTest("street tiles are asked for only once they are turned on, from the host that was named", async (app) => {
  const isTile = (url) => url.startsWith("https://tile.openstreetmap.org/");
  await app.page.context().route(
    (url) => isTile(url.href),
    (route) => route.fulfill({ status: 404 }),
  );
  await app.load(SMALL);
  await app.tab("Map");
  const streets = app.page.getByLabel(/Streets.*tile\.openstreetmap\.org/);
  await streets.waitFor();
  assert.deepEqual(app.requests.filter(isTile), []);
  await Promise.all([app.page.waitForRequest((request) => isTile(request.url())), streets.check()]);
  await streets.uncheck();
  app.allow(isTile);
});

pageTest("the overview charts the listed events, and a series' year leads to its edition", async (app) => {
  await app.trySample();
  const overview = await app.tab("Overview");
  await overview.getByRole("button", { name: "Lantern Festival 2023" }).click();
  await app.details.getByText(/Dec 2023 · Bristol/).waitFor();
  assert.equal(await overview.locator("figure svg").count(), 3);
  await app.page.getByRole("button", { name: /^Protest \d/ }).click();
  await overview.getByText("Concert").waitFor({ state: "detached" });
  assert.equal(await overview.locator(".legend").first().innerText(), "Protest");
});

pageTest("Back and Forward move through searches, selections and views", async (app) => {
  await app.load(SMALL);
  await app.search.pressSequentially("owls", { delay: 30 });
  await app.listShows("Velvet Owls");
  await app.rows.click();
  await app.details.waitFor();
  await app.tab("Map");
  await app.page.goBack();
  await app.canvas.waitFor();
  await app.page.goBack();
  await app.details.waitFor({ state: "detached" });
  await app.page.goBack();
  await app.listShows("Velvet Owls", "Garden walk");
  await app.page.goForward();
  await app.page.goForward();
  await app.details.getByRole("heading", { name: "Velvet Owls" }).waitFor();
  assert.equal(await app.search.inputValue(), "owls");
});

for (const [screen, context] of [
  ["a wide light screen", {}],
  ["a dark phone", { colorScheme: "dark", viewport: { width: 390, height: 800 } }],
]) {
  pageTest(
    `axe finds no serious violation, and nothing runs off ${screen}`,
    async (app) => {
      const found = await app.violations();
      await app.load(...SAMPLE);
      await app.button("Filters").click();
      for (const tab of ["Import report", "Train", "Scores", "Overview", "Map", "User-time image"]) {
        await app.tab(tab);
        found.push(...(await app.violations()));
      }
      await app.rows.first().click();
      await app.details.getByRole("checkbox").first().check();
      found.push(...(await app.violations()));
      await app.page.keyboard.press("?");
      await app.page.getByRole("dialog", { name: "Keys" }).getByText("Merge it with another").waitFor();
      assert.deepEqual([...found, ...(await app.violations())], []);
    },
    { context },
  );
}
