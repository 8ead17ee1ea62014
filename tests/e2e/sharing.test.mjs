import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pageTest } from "./support/harness.mjs";
import { SMALL } from "./support/made-up.mjs";
import { eventshed, ROOT, SAMPLE, scratchFile } from "./support/project.mjs";
import { serveSite } from "./support/site.mjs";

const sharedEvents = (app) => app.page.getByRole("region", { name: "Shared events" });

async function makeLink(app, ...choices) {
  await app.button("Share…").click();
  for (const choice of choices) await app.page.getByRole("dialog").getByText(choice, { exact: true }).click();
  return app.page.getByLabel("Link", { exact: true }).inputValue();
}

pageTest("a link shows in a fresh profile just what its dialog previewed", async (app) => {
  await app.load(SAMPLE[0]);
  const link = await makeLink(app);
  const preview = await sharedEvents(app).innerText();
  const [held] = preview.match(/\d+ of \d+ chosen events/);
  assert.ok(link.length < 2000 && Number.parseInt(held, 10) >= 25, `${held} in ${link.length}`);
  await app.page.getByText(`It holds ${held}`).waitFor();
  assert.deepEqual(await app.violations(), []);

  const recipient = await app.freshProfile(link);
  assert.equal(await sharedEvents(recipient).innerText(), preview);
  await recipient.page.getByRole("img", { name: "Small user-time image" }).waitFor();
  await recipient.page.getByRole("img", { name: "Map of the listed events" }).waitFor();
  await recipient.page.locator(".lane circle").last().click();
  await sharedEvents(recipient).locator("[aria-pressed=true]").waitFor();
  assert.deepEqual(await recipient.violations(), []);
});

pageTest("a link of one event names its users only when that is ticked", async (app) => {
  await app.load(SMALL);
  await app.rows.first().click();
  await app.details.waitFor();
  assert.doesNotMatch(
    await sharedEvents(await app.freshProfile(await makeLink(app, "This event"))).innerText(),
    /ana|Garden/,
  );
  await app.page.keyboard.press("Escape");
  const named = await app.freshProfile(await makeLink(app, "This event", "User names"));
  assert.match(await sharedEvents(named).innerText(), /1 of 1 chosen event[\s\S]*By ana, ben/);
});

pageTest(
  "the same files restore the view, with corrections from a long link, and other files are named so",
  async (app) => {
    await app.load(SMALL);
    await app.finish(() => app.button("Split and merge").click());
    await app.search.fill("owls");
    await app.listShows("Velvet Owls");
    await app.rows.click();
    await app.page.getByLabel("Rename event").fill("Owls at night");
    await app.finish(() => app.page.keyboard.press("Enter"));
    const short = await makeLink(app);
    await app.page.keyboard.press("Escape");
    const long = await makeLink(app, "Long");
    await app.page.keyboard.press("Escape");

    const withShort = await app.freshProfile(short);
    assert.match(
      await sharedEvents(withShort).innerText(),
      /corrections themselves are not in this short link[\s\S]*Owls at night/,
    );
    await withShort.load(SMALL);
    await withShort.page.getByText("without the sender’s corrections").waitFor();

    const withLong = await app.freshProfile(long);
    await sharedEvents(withLong).waitFor();
    await withLong.load(SMALL);
    await withLong.details.getByRole("heading", { name: "Owls at night" }).waitFor();
    assert.equal(await withLong.search.inputValue(), "owls");
    assert.ok((await withLong.download()).equals(await app.download()));

    const withOthers = await app.freshProfile(long);
    await sharedEvents(withOthers).waitFor();
    await withOthers.load(SAMPLE[0]);
    await withOthers.page.getByText("These are different files").waitFor();
  },
);

pageTest("a cut or newer link gets a message, and one of version 1 still opens", async (app, site) => {
  const fragment = readFileSync(join(ROOT, "tests/fixtures/version-1.link"), "utf8").trim();
  assert.match(await sharedEvents(await app.freshProfile(site.url + fragment)).innerText(), /Owls at night/);
  for (const [broken, message] of [
    [fragment.slice(0, -9), /cut short or altered/],
    ["#r9.AAAA", /needs a newer eventshed/],
  ]) {
    const recipient = await app.freshProfile(site.url + broken);
    assert.match(await recipient.alert.innerText(), message);
    assert.equal(await sharedEvents(recipient).count(), 0);
  }
});

pageTest("a dataset link fetches files of its own origin at once, with its settings", async (app, site) => {
  site.extra.set("data/small.csv", readFileSync(SMALL));
  await app.load(SMALL);
  await app.finish(() => app.button("Split and merge").click());
  await makeLink(app, "Link to hosted files instead");
  await app.page.getByLabel("Addresses of the files").fill("data/small.csv");
  const recipient = await app.freshProfile(await app.page.getByLabel("Dataset link").inputValue());
  await recipient.rows.getByText("Concert").waitFor();
  assert.ok((await recipient.download()).equals(eventshed("run", SMALL, "--method", "split-merge")));
});

pageTest("a dataset link asks before another origin, and explains a CORS or HTTP failure", async (app, site) => {
  const host = await serveSite();
  try {
    host.extra.set("small.csv", readFileSync(SMALL));
    const fetchFrom = async (file) => {
      const recipient = await app.freshProfile(`${site.url}#file=${host.url}${file}`);
      await recipient.page.getByText(`1 file on ${new URL(host.url).host}. Fetch them?`).waitFor();
      assert.deepEqual(
        recipient.requests.filter((url) => url.startsWith(host.url)),
        [],
      );
      recipient.allow((url) => url === host.url + file);
      await recipient.button("Fetch").click();
      return recipient;
    };
    assert.match(
      await (await fetchFrom("small.csv")).alert.innerText(),
      /does not let other sites read the file \(CORS/,
    );
    host.headers["access-control-allow-origin"] = "*";
    assert.match(
      await (await fetchFrom("absent.csv")).alert.innerText(),
      /absent\.csv could not be fetched: the server answered 404/,
    );
    await (await fetchFrom("small.csv")).listShows("Velvet Owls", "Garden walk");
  } finally {
    host.close();
  }
});

pageTest("a result file goes from the page to the command and to a fresh profile, whole", async (app, site) => {
  await app.load(...SAMPLE);
  await app.rows.first().click();
  await app.finish(() => app.page.getByLabel("Type of event").selectOption("Fashion"));
  const [table, file] = [await app.download(), scratchFile("renamed.bin", await app.export("Result file"))];
  assert.ok(eventshed("run", file).equals(table));
  const other = await app.freshProfile(site.url);
  await other.load(scratchFile("again.eventshed", eventshed("run", file, "--format", "result")));
  assert.ok((await other.download()).equals(table));
  await other.page.getByRole("tab", { name: /F1 0\.9/ }).waitFor();
});

pageTest("the page's exports are the command's, of the listed events", async (app) => {
  await app.load(SMALL);
  const formats = {
    "Photo table": "spreadsheet",
    "SED submission": "sed",
    "Event table": "events",
    JSON: "json",
    GeoJSON: "geojson",
    "Charts as SVG": "charts-svg",
  };
  for (const [button, format] of Object.entries(formats)) {
    assert.equal(String(await app.export(button)), String(eventshed("run", SMALL, "--format", format)), button);
  }
  for (const button of ["Image as PNG", "Charts as PNG"]) {
    const measure = async (bytes) => (await createImageBitmap(new Blob([new Uint8Array(bytes)]))).width;
    assert.ok((await app.page.evaluate(measure, [...(await app.export(button))])) >= 2700);
  }
  await app.search.fill("garden");
  await app.listShows("Garden walk");
  assert.deepEqual(
    JSON.parse(await app.export("JSON")).events.map((event) => event.name),
    ["Garden walk"],
  );
});

pageTest("the report stands alone, keeps markup as text, and prints", async (app) => {
  await app.load(SAMPLE[0]);
  await app.search.fill("lantern");
  await app.page.getByRole("button", { name: "Clear filters" }).waitFor();
  await app.rows.filter({ hasText: "Lantern Festival" }).first().click();
  await app.page.getByLabel("Rename event").fill("<script>lantern</script>");
  await app.finish(() => app.page.keyboard.press("Enter"));
  const [listed, file] = [await app.rows.count(), scratchFile("report.html", await app.export("Report"))];
  const reader = await app.freshProfile(`file://${file}`);
  reader.allow((url) => url === `file://${file}`);
  assert.match(await reader.page.locator("dl").innerText(), /search “lantern”[\s\S]*Method default, grain 0/);
  await reader.page.locator(".events").getByRole("cell", { name: "<script>lantern</script>" }).waitFor();
  const counts = await Promise.all(
    [".events tbody tr", "figure > svg", ".series", "script"].map((parts) => reader.page.locator(parts).count()),
  );
  assert.deepEqual(counts, [listed, 4, 1, 0]);
  assert.ok((await reader.page.pdf()).length > 10_000);
});
