const VOCABULARY = `harbour ledger compass granite meadow lantern orchard signal timber valley
  copper window thunder marble river engine basket winter garden bridge of the and in with from a
  carries follows measures crosses gathers holds quiet northern early narrow`.split(/\s+/);

const ELEMENTS_PER_RECORD = 10;

/** The last words of the pages that are opened, to tell a whole reading from a partial one. */
export const CLOSING_WORDS = "End of page";

/**
 * @param {string} title
 * @param {string} body
 */
function page(title, body) {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,">
<style>body { font: 16px/1.4 sans-serif; margin: 1em } label { display: block }</style>
<nav aria-label="Site"><a href="/form.html">Contact</a> <a href="/task.html">Order</a></nav>
<main><h1>${title}</h1>${body}</main><footer>${CLOSING_WORDS}</footer></html>`;
}

/**
 * @param {number} count
 * @param {(index: number) => string} render
 */
function repeat(count, render) {
  return Array.from({ length: count }, (_, index) => render(index)).join("\n");
}

function form() {
  return page(
    "Contact",
    `<form><label>Name <input name="name" required></label>
<label>Email <input name="email" type="email"></label>
<label>Topic <select name="topic"><option>Billing<option>Delivery<option>Other</select></label>
<label>Message <textarea name="message"></textarea></label>
<label><input type="checkbox" name="copy"> Send me a copy</label><button>Send</button></form>`,
  );
}

function task() {
  return page(
    "Order",
    `<label>Customer <input name="Customer" id="customer"></label>
<p><button id="add">Add item</button> <button id="review">Review</button>
<button id="confirm-order">Confirm</button></p><p id="progress">Nothing ordered</p>
<script>
  let items = 0;
  let reviewed = "nothing";
  const byId = (id) => document.getElementById(id);
  const show = (text) => (byId("progress").textContent = text);
  byId("customer").oninput = () => show("Ordering for " + byId("customer").value);
  byId("add").onclick = () => show("Basket holds " + ++items + " items");
  byId("review").onclick = () => {
    reviewed = items + " items for " + byId("customer").value;
    show("Reviewing " + reviewed);
  };
  byId("confirm-order").onclick = () => show("Confirmed " + reviewed);
</script>`,
  );
}

function article() {
  // A fixed seed gives every run the same text.
  let seed = 1;
  const word = () => VOCABULARY[(seed = (seed * 48_271) % 2_147_483_647) % VOCABULARY.length];
  const words = (/** @type {number} */ count) => Array.from({ length: count }, word).join(" ");
  const link = () => `<a href="/topic/${word()}-${word()}">${words(2)}</a>`;
  const sentence = () => `${words(9)} ${link()} ${words(6)} <em>${word()}</em> ${words(4)}.`;
  const tableRow = (/** @type {number} */ row) => `<tr><td>${link()}<td>${words(3)}<td>${row * 7}`;
  const section = (/** @type {number} */ index) => `<section><h2>Part${index} ${words(3)}</h2>
${repeat(3, () => `<p>${repeat(4, sentence)}</p>`)}
<ul>${repeat(4, () => `<li>${link()} ${words(5)}`)}</ul>
<table><tr><th>Topic<th>Note<th>Count${repeat(4, tableRow)}</table></section>`;
  return page("Article", `<article>${repeat(25, section)}</article>`);
}

/** @param {number} elements */
function records(elements) {
  const record = (/** @type {number} */ index) => `<div><h2>Record ${index}</h2>
<p><span>Filed</span> <b>today</b> <a href="/record/${index}">Details</a></p>
<ul><li>Open</li><li><button>Archive</button></li></ul></div>`;
  return page("Records", repeat(elements / ELEMENTS_PER_RECORD, record));
}

/** @returns {Record<string, string>} HTML by page name. */
export function generatePages() {
  return {
    form: form(),
    task: task(),
    article: article(),
    "elements-10000": records(10_000),
    "elements-100000": records(100_000),
  };
}
