// The browser tab's title, led by the number of writes that wait for approval.

let [name, waiting] = ['', 0];

/** @param {{name?: string, waiting?: number}} changes */
export function setTitle(changes) {
  ({ name = name, waiting = waiting } = changes);
  document.title = `${waiting ? `(${waiting}) ` : ''}${name && `${name} · `}tabyard`;
}
