// Serves dist/ on loopback under a sub-path, with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { ROOT } from "./project.mjs";

const SUB_PATH = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

/**
 * @typedef {object} Site
 * @property {string} url
 * @property {Set<string>} missing Files to answer with 404, by the ends of their paths.
 * @property {Map<string, Buffer | string>} extra Files served beside, or in place of, those of the site.
 * @property {Record<string, string>} headers Added to every answer.
 * @property {() => void} close
 */

/** @returns {Promise<Site>} */
export async function serveSite() {
  /** @type {Set<string>} */
  const missing = new Set();
  /** @type {Site["extra"]} */
  const extra = new Map();
  /** @type {Site["headers"]} */
  const headers = {};
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const file = pathname.slice(SUB_PATH.length) || "index.html";
    const isServed = pathname.startsWith(SUB_PATH) && ![...missing].some((end) => file.endsWith(end));
    const body = isServed && (extra.get(file) ?? (await readFile(join(ROOT, "dist", file)).catch(() => undefined)));
    response.writeHead(body ? 200 : 404, {
      ...headers,
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    response.end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}${SUB_PATH}`, missing, extra, headers, close };
}
