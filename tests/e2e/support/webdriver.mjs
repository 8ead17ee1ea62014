// Browsers that Playwright cannot drive, through their own WebDriver on loopback.

import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/**
 * Tries until `attempt` gives something.
 * @template T
 * @param {string} what
 * @param {() => Promise<T | undefined | false>} attempt
 * @returns {Promise<T>}
 */
async function eventually(what, attempt) {
  let lastError;
  for (const end = Date.now() + 60_000; Date.now() < end; await setTimeout(150)) {
    const outcome = await attempt().catch((error) => {
      lastError = error;
    });
    if (outcome) return outcome;
  }
  throw new Error(`Waited in vain for ${what}`, { cause: lastError });
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await new Promise((closed) => server.close(closed));
  return port;
}

/**
 * @param {string[]} command It is given `--port`.
 * @param {object} capabilities
 */
export async function drive([program, ...args], capabilities) {
  const port = await freePort();
  const driver = spawn(program, [...args, `--port=${port}`], { stdio: "ignore", detached: true });
  let base = `http://127.0.0.1:${port}`;
  /** @type {(path: string, body?: object, method?: string) => Promise<any>} */
  const call = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(base + path, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    const { value } = /** @type {any} */ (await response.json());
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  const stop = () => process.kill(-Number(driver.pid));
  try {
    await eventually(program, () => call("/status"));
    base += `/session/${(await call("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
  } catch (error) {
    stop();
    throw error;
  }
  /** @type {(xpath: string, action: string, body?: object) => Promise<any>} */
  const onElement = (xpath, action, body) =>
    eventually(xpath, async () => {
      const element = (await call("/element", { using: "xpath", value: xpath }))[ELEMENT];
      return [await call(`/element/${element}/${action}`, body)];
    }).then(([value]) => value);
  return {
    open: (/** @type {string} */ url) =>
      call("/window/rect", { width: 1440, height: 900 }).then(() => call("/url", { url })),
    click: (/** @type {string} */ xpath) => onElement(xpath, "click", {}),
    type: (/** @type {string} */ xpath, /** @type {string} */ text) => onElement(xpath, "value", { text }),
    text: (/** @type {string} */ xpath) => onElement(xpath, "property/textContent"),
    /** Waits until the script returns something. */
    until: (/** @type {string} */ script) => eventually(script, () => call("/execute/sync", { script, args: [] })),
    close: () => call("", undefined, "DELETE").finally(stop),
  };
}
