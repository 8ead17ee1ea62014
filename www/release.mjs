// Trunk's last step. It moves every file but the page into a folder named for their content, so that no cache can
// mix two releases, and takes the start-up script out of the page, where the content security policy forbids it.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SITE = process.env.TRUNK_STAGING_DIR ?? "dist";
/** What only photos or the paper's models need. */
const ON_DEMAND = /^(looker|encoder|models\/(?!default\.model|towns|outlines))/;

/**
 * @typedef {{id: string, name: string, version: string, license: string | null, manifest_path: string}} Crate
 * @returns {string} The licence of each crate in the page, with each distinct text once.
 */
function crateNotices() {
  /** @type {(line: string) => string} */
  const cargo = (line) => execFileSync("cargo", line.split(" "), { encoding: "utf8", maxBuffer: 2 ** 28 });
  const page = "--locked --no-default-features --features page";
  const linked = new Set(
    cargo(`tree ${page} --target wasm32-unknown-unknown --edges normal,no-proc-macro --prefix none`)
      .split("\n")
      .map((line) => line.split(" ").slice(0, 2).join(" ")),
  );
  /** @type {Crate[]} */
  const crates = JSON.parse(
    cargo(`metadata ${page} --format-version 1 --filter-platform wasm32-unknown-unknown`),
  ).packages;
  /** @type {Map<string, string[]>} */
  const cratesByText = new Map();
  for (const { name, license, manifest_path } of crates.filter((crate) =>
    linked.has(`${crate.name} v${crate.version}`),
  )) {
    const folder = dirname(manifest_path);
    const files = readdirSync(folder).filter(
      (file) => /^(licen[cs]e|copying|copyright|notice)/i.test(file) && statSync(join(folder, file)).isFile(),
    );
    for (const text of files.length > 0 ? files.map((file) => readFileSync(join(folder, file), "utf8").trim()) : [""]) {
      cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${name} (${license})`]);
    }
  }
  return [...cratesByText].map(([text, names]) => `\n${"-".repeat(80)}\n${names.join(", ")}\n\n${text}\n`).join("");
}

const built = readFileSync(join(SITE, "index.html"), "utf8");
const [inline, start] = built.match(/<script type="module">([\s\S]*?)<\/script>/) ?? [];
if (!inline || !start) throw new Error("Trunk's start-up script is not in the page.");
writeFileSync(join(SITE, "start.js"), start);

const isAsset = (/** @type {string} */ file) => file !== "index.html";
const files = readdirSync(SITE, { recursive: true, encoding: "utf8" })
  .filter((file) => isAsset(file) && statSync(join(SITE, file)).isFile())
  .map((file) => file.replaceAll("\\", "/"))
  .sort();
const digest = files.reduce(
  (hash, file) => hash.update(file).update(readFileSync(join(SITE, file))),
  createHash("sha256").update(built),
);
const release = digest.digest("hex").slice(0, 12);
const entries = readdirSync(SITE).filter(isAsset);
mkdirSync(join(SITE, release));
for (const entry of entries) renameSync(join(SITE, entry), join(SITE, release, entry));

const page = built
  .replace(inline, '<script type="module" src="./start.js"></script>')
  .replace('<base href="./"', `<base href="./${release}/"`);
const constants = `const RELEASE = "${release}";\nconst KEPT_AT_ONCE = ${JSON.stringify(files.filter((file) => !ON_DEMAND.test(file)))};\n`;
writeFileSync(join(SITE, "index.html"), page);
writeFileSync(join(SITE, "service-worker.js"), constants + readFileSync("www/service-worker.js", "utf8"));
writeFileSync(
  join(SITE, "NOTICES.txt"),
  `${readFileSync("www/models/NOTICES.txt", "utf8")}\nSoftware in this site\n${crateNotices()}`,
);
