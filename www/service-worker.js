// Keeps one release for use offline. release.mjs writes the two constants above this.

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const CACHE = `eventshed ${scope} ${RELEASE}`;

/** @returns {Promise<void>} */
async function keepWhatEveryVisitNeeds() {
  const page = await fetch(scope, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("The page is of another release.");
  const cache = await caches.open(CACHE);
  await cache.addAll(KEPT_AT_ONCE.map((file) => `${scope}${RELEASE}/${file}`));
  await cache.put(scope, page);
}

/** @returns {Promise<void>} */
async function dropOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(`eventshed ${scope} `) && name !== CACHE);
  await Promise.all([...others.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/**
 * A file of this release never changes.
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function releaseFile(event) {
  const kept = await caches.match(event.request, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);
  if (kept) return kept;
  const response = await fetch(event.request);
  const copy = response.clone();
  if (response.ok) event.waitUntil(caches.open(CACHE).then((cache) => cache.put(event.request, copy)));
  return response;
}

/**
 * @param {Request} request
 * @returns {Promise<Response>} The newest page, or the kept one where the host cannot be reached.
 */
function page(request) {
  return fetch(request).catch(async () => (await caches.match(scope, { cacheName: CACHE })) ?? Response.error());
}

worker.addEventListener("install", (event) => event.waitUntil(keepWhatEveryVisitNeeds()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (address === scope || address === `${scope}index.html`) event.respondWith(page(event.request));
  else if (address.startsWith(`${scope}${RELEASE}/`)) event.respondWith(releaseFile(event));
});
