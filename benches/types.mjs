// How well types are found, and how fast models train.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA, eventshed, ROOT, SCRATCH } from "../tests/e2e/support/project.mjs";
import { json, PYTHON, printTable, referenceTool, seconds } from "./measure.mjs";

const SED = join(DATA, "sed2013-types");
const IMAGES = join(DATA, "images");
/** Prints the seconds that LinearSVC needs to cross-validate a LIBSVM file whose qid is the fold. */
const LINEAR_SVC = [
  "import sys, time, numpy, sklearn.datasets as d, sklearn.model_selection as m, sklearn.svm as s",
  "x, y, fold = d.load_svmlight_file(sys.argv[1], query_id=True)",
  "x.indices, x.indptr = x.indices.astype(numpy.int32), x.indptr.astype(numpy.int32)",
  "start = time.perf_counter()",
  "m.cross_val_predict(s.LinearSVC(C=0.5, class_weight='balanced'), x, y, cv=m.PredefinedSplit(fold))",
  "print(time.perf_counter() - start)",
].join("\n");

/** @returns {void} */
function tableTwo() {
  const runs = [
    ["text", "SED tags", SED],
    ["text-ontology", "SED tags", SED],
    ["visual", "Images", IMAGES],
    ["visual-two-step", "Images", IMAGES],
    ["composite", "Class-matched pairs", SED, IMAGES],
    ["default", "SED tags", SED],
    ["default", "Images", IMAGES],
    ["default", "Class-matched pairs", SED, IMAGES],
  ].map(([model, data, ...inputs]) => ({ name: `\`${model}\``, data, ...json("train", ...inputs, "--model", model) }));
  const measures = ["macro_f1", "macro_divergence_f1", "event_f1", "event_divergence_f1"];
  printTable(
    "Types, in the form of the paper's table 2",
    ["Model", "Data", "F1", "Div F1", "Event/No F1", "Event/No Div F1"],
    runs.map((/** @type {any} */ run) => [
      run.name,
      run.data,
      ...measures.map((measure) => (100 * (run.pairs?.scores ?? run)[measure]).toFixed(2)),
    ]),
  );
  console.log(`\nscikit-learn's baseline on the SED tags:\n${referenceTool("linear_svc_baseline.py")}`);
  /** @type {any[][]} */
  const [onImages, onPairs] = ["Images", "Class-matched pairs"].map((data) => runs.filter((run) => run.data === data));
  /** @type {{name: string, photos: number, macro_f1: number}[][]} */
  const origins = onImages.map((run) => run.sources[0].origins);
  printTable(
    "Images: macro F1 by source, over the types that each has",
    ["Source", "Photos", ...onImages.map((run) => run.name)],
    origins[0].map(({ name, photos }, at) => [name, String(photos), ...origins.map((all) => all[at].macro_f1)]),
  );
  /** @type {[number, number][][]} */
  const curves = onPairs.map((run) => run.pairs.curve);
  printTable(
    "Class-matched pairs: macro F1 by α, without offsets",
    ["Model", ...curves[0].map(([alpha]) => String(alpha))],
    curves.map((curve, at) => [onPairs[at].name, ...curve.map(([, f1]) => f1)]),
  );
}

/** @returns {void} */
function shipped() {
  const recipe = readFileSync(join(ROOT, "www/models/default.recipe"), "utf8").trim().split(/\s+/);
  /** @type {(...more: string[]) => (file: string) => any} */
  const train = (...more) => {
    const paths = [...more, ...recipe].map((word) => (word.startsWith("--") ? word : join(DATA, word)));
    /** @type {{name: string}[]} */
    const sources = json("train", ...paths).sources;
    return (file) => sources.find((source) => source.name.endsWith(file));
  };
  const [all, withoutLyon] = [train(), train("--weight", "lyon/truth.csv=0")];
  const [sed, lyon] = [all("sed2013-types/truth.csv"), all("lyon/truth.csv")];
  printTable(
    "Types: the shipped default's recipe, cross-validated",
    ["Measure", "Result"],
    [
      ["SED 2013, the given folds: macro F1", sed.photos.macro_f1],
      ["The same: event or not", sed.photos.event_f1],
      ["Lyon, macro F1 per event, folds by user", lyon.events.macro_f1],
      ["The same with no Lyon label in training", withoutLyon("lyon/truth.csv").events.macro_f1],
      ["Share of landmark photos typed `non_event`", all("landmarks/photos.csv").photos.per_class.non_event.recall],
      ["Calibration error, SED photos", sed.photo_calibration_error],
      ["Calibration error, Lyon events", lyon.event_calibration_error],
    ],
  );
}

/** @returns {void} */
function trainingSpeed() {
  const features = join(SCRATCH, "features.txt");
  eventshed("train", SED, "--features-out", features);
  const theirs = Number(execFileSync(PYTHON, ["-c", LINEAR_SVC, features], { encoding: "utf8" }));
  const ours = seconds(() => eventshed("train", SED));
  const header = ["`eventshed train`, whole, s", "LinearSVC, fitting only, s", "Ratio"];
  printTable("Cross-validating SED 2013 on the same features", header, [[ours, theirs, ours / theirs]]);
}

/** @returns {void} */
export function types() {
  tableTwo();
  shipped();
  trainingSpeed();
}
