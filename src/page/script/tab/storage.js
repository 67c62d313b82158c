// The storage of this document's origin.

/** @param {{origin: string, local: [string, string][], session: [string, string][]}} items */
export async function fillStorage(items) {
  if (location.origin !== items.origin) throw new Error('this document is of another origin');
  // Left to load, this page would report its end in the middle of the next navigation.
  while (document.readyState !== 'complete') await new Promise(resume => setTimeout(resume));
  for (const [key, value] of items.local) localStorage.setItem(key, value);
  for (const [key, value] of items.session) sessionStorage.setItem(key, value);
}

/** The origin, if it keeps files in its private file system. */
export async function originWithFiles() {
  // An insecure page has none, and a sandboxed one is refused it.
  const folder = await navigator.storage?.getDirectory().catch(() => undefined);
  const first = await /** @type {{keys(): AsyncIterator<string>} | undefined} */ (folder)?.keys().next();
  return first?.done === false ? location.origin : undefined;
}
