// Where things are, and the native command.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../../../");
export const DATA = process.env.EVENTSHED_DATA ?? join(ROOT, "../shared/data");
export const SAMPLE = [join(ROOT, "www/sample/photos.csv"), join(ROOT, "www/sample/truth.csv")];
/** Options for a test that reads the reference data. */
export const NEEDS_DATA = { skip: !existsSync(DATA) && `skipped: no reference data in ${DATA}` };

export const SCRATCH = mkdtempSync(join(tmpdir(), "eventshed-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/**
 * @param {string} name
 * @param {string | Buffer} content
 * @returns {string} Its path.
 */
export function scratchFile(name, content) {
  writeFileSync(join(SCRATCH, name), content);
  return join(SCRATCH, name);
}

/**
 * @param {...string} args
 * @returns {Buffer} Standard output.
 */
export function eventshed(...args) {
  return execFileSync(join(ROOT, "target/release/eventshed"), args, { maxBuffer: 2 ** 30, stdio: "pipe" });
}
