// Made-up photo files.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SCRATCH } from "./project.mjs";

/**
 * Draws a JPEG in the browser: coloured discs on a gradient, with as much grain as a photo has.
 * @param {import("playwright-core").Page} page
 * @param {number} seed
 * @param {number} [width]
 * @returns {Promise<Buffer>}
 */
export async function drawnJpeg(page, seed, width = 320) {
  const draw = (/** @type {number[]} */ [seed, width]) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height: 0.75 * width });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const random = () => {
      seed = (seed * 48271 + 11) % 2147483647;
      return seed / 2147483647;
    };
    for (let disc = 0; disc < 30; disc++) {
      context.fillStyle = `hsl(${360 * random()} 60% ${20 + 60 * random()}%)`;
      context.beginPath();
      context.arc(width * random(), canvas.height * random(), (2 * width) / (1 + disc), 0, 7);
      context.fill();
    }
    const pixels = context.getImageData(0, 0, width, canvas.height);
    for (let at = 1; at < pixels.data.length; at += 4) pixels.data[at] += 30 * random() - 15;
    context.putImageData(pixels, 0, 0);
    return canvas.toDataURL("image/jpeg", 0.92).split(",")[1];
  };
  return Buffer.from(await page.evaluate(draw, [seed, width]), "base64");
}

/**
 * Adds EXIF with one field, the date.
 * @param {Buffer} jpeg
 * @param {Date} taken
 * @returns {Buffer}
 */
export function dated(jpeg, taken) {
  const date = taken.toISOString().slice(0, 19).replaceAll("-", ":").replace("T", " ");
  const directory = Buffer.from(
    "4d4d002a00000008 0001 0132 0002 00000014 0000001a 00000000".replaceAll(" ", ""),
    "hex",
  );
  const content = Buffer.concat([Buffer.from("Exif\0\0"), directory, Buffer.from(`${date}\0`)]);
  return Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from([0xff, 0xe1, 0, content.length + 2]),
    content,
    jpeg.subarray(2),
  ]);
}

/**
 * @param {string} name
 * @param {Iterable<[string, Buffer | string]>} files Each path within the folder, with its content.
 * @returns {string} The folder's path.
 */
export function scratchFolder(name, files) {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(SCRATCH, name, path)), { recursive: true });
    writeFileSync(join(SCRATCH, name, path), content);
  }
  return join(SCRATCH, name);
}

/**
 * Two outings of three photos each, whose files have the same names.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<[string, Buffer][]>}
 */
export async function twoOutings(page) {
  /** @type {[string, Buffer][]} */
  const files = [];
  for (let photo = 0; photo < 6; photo++) {
    const taken = new Date(Date.UTC(2024, photo < 3 ? 4 : 7, 1, 12, photo));
    files.push([
      `${photo < 3 ? 100 : 101}CANON/IMG_000${photo % 3}.JPG`,
      dated(await drawnJpeg(page, photo + 1), taken),
    ]);
  }
  return files;
}
