// Figures that take the optimised command to measure in reasonable time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DATA, eventshed, NEEDS_DATA, ROOT, SCRATCH } from "./support/project.mjs";

const json = (...args) => JSON.parse(eventshed(...args, "--json"));
const IMAGES = join(DATA, "images");

test("the shipped recipe holds its figures across folds, and both halves together beat each", NEEDS_DATA, () => {
  const recipe = readFileSync(join(ROOT, "www/models/default.recipe"), "utf8").trim().split(/\s+/);
  const { sources, pairs } = json("train", ...recipe.map((word) => (word.startsWith("--") ? word : join(DATA, word))));
  const source = (folder) => sources.find(({ name }) => name.startsWith(join(DATA, folder)));
  assert.ok(source("listings"));
  const figures = [
    [source("sed2013").photos.macro_f1, 0.365],
    [source("lyon").events.macro_f1, 0.62],
    [source("landmarks").photos.per_class.non_event.recall, 0.95],
    [source("images").photos.macro_f1, 0.73],
    [pairs.scores.macro_f1, Math.max(pairs.curve[0][1], pairs.curve.at(-1)[1])],
  ];
  assert.deepEqual(
    figures.filter(([found, least]) => !(found >= least)),
    [],
  );
});

test("the paper's visual features learn the images, and the shipped model knows them", NEEDS_DATA, () => {
  assert.ok(json("train", IMAGES, "--model", "visual").macro_f1 >= 0.4);
  eventshed("run", join(IMAGES, "photos"), "--model", "visual", "--out", join(SCRATCH, "visual.csv"));
  const { macro_f1, trained_on_truth } = json("score", join(IMAGES, "truth.csv"), join(SCRATCH, "visual.csv"));
  assert.ok(trained_on_truth && macro_f1 > 0.8, `${macro_f1}`);
});
