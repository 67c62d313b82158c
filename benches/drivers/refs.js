/**
 * Finds an element's id as an agent would, in the latest snapshot.
 * @param {string} snapshot
 * @param {RegExp} pattern Captures the id.
 */
export function findRef(snapshot, pattern) {
  const ref = snapshot.match(pattern)?.[1];
  if (!ref) throw new Error(`${pattern} is not in the snapshot: ${snapshot.slice(0, 300)}`);
  return ref;
}

/**
 * All three peers write an element as `role "name" [ref=e1]`.
 * @param {string} snapshot
 * @param {string} role
 * @param {string} name
 */
export function findPeerRef(snapshot, role, name) {
  return findRef(snapshot, new RegExp(`${role} "${name}".*?ref=(\\w+)`));
}
