// Prints every figure in the docs. `make bench ONLY=speed` runs one part.

import { existsSync } from "node:fs";
import { DATA } from "../tests/e2e/support/project.mjs";
import { clustering } from "./clustering.mjs";
import { exploring } from "./exploring.mjs";
import { pictures } from "./pictures.mjs";
import { shapes } from "./shapes.mjs";
import { sharing } from "./sharing.mjs";
import { size } from "./size.mjs";
import { speed } from "./speed.mjs";
import { types } from "./types.mjs";

/** @type {Record<string, () => void | Promise<void>>} */
const PARTS = { speed, size, shapes, exploring, sharing, clustering, types, pictures };

if (!existsSync(DATA)) throw new Error(`The benchmarks need the reference data in ${DATA}; see docs/benchmarks.md.`);
const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) {
  if (!(name in PARTS)) throw new Error(`No part is called ${name}; there are ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[name]();
}
