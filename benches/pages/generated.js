const VOCABULARY = `harbour ledger compass granite meadow lantern orchard signal timber valley
  copper window thunder marble river engine basket winter garden bridge of the and in with from a
  carries follows measures crosses gathers holds quiet northern early narrow`.split(/\s+/);

const ELEMENTS_PER_RECORD = 10;

/** The last words of the pages that are opened, to tell a whole reading from a partial one. */
export const CLOSING_WORDS = 'End of page';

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
  return Array.from({ length: count }, (_, index) => render(index)).join('\n');
}

function form() {
  return page(
    'Contact',
    `<form><label>Name <input name="name" required></label>
<label>Email <input name="email" type="email"></label>
<label>Topic <select name="topic"><option>Billing<option>Delivery<option>Other</select></label>
<label>Message <textarea name="message"></textarea></label>
<label><input type="checkbox" name="copy"> Send me a copy</label><button>Send</button></form>`,
  );
}

const ANIMATIONS = `<style>
  @keyframes turn { to { transform: rotate(1turn) } }
  @keyframes shimmer { to { background-position: 200% 0 } }
  .spinner { width: 32px; height: 32px; border: 4px solid #ccc; border-top-color: #06c; border-radius: 50%;
    animation: turn 1s linear infinite }
  .shimmer { height: 120px; background: linear-gradient(90deg, #eee, #ccc, #eee) 0 0 / 200%;
    animation: shimmer 1.5s linear infinite }
</style><div class="spinner"></div><div class="shimmer"></div>`;

/** A count of steps and not a time, so that a click costs the same however many others run. */
const COSTLY_CLICKS = `<script>
  addEventListener("click", () => { for (let step = 0; step < 1e7; step++) window.result = Math.sqrt(step) })
</script>`;

/** @param {string} [decoration] */
function task(decoration = '') {
  return page(
    'Order',
    `${decoration}<label>Customer <input name="Customer" id="customer"></label>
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

/** AG Grid with 10,000 orders. Its button adds one at the top. */
function grid() {
  return page(
    'Orders',
    `<p><button id="add">Add item</button></p><div id="grid" style="height: 480px"></div>
<script src="/ag-grid.js"></script>
<script>
  const words = ${JSON.stringify(VOCABULARY)};
  const order = (name, index) => ({
    name, customer: words[index % 29], city: words[index % 23], product: words[index % 19], quantity: index % 17,
    price: index % 997, paid: index % 3 === 0, due: "2030-01-" + (10 + (index % 19)), note: words[index % 13],
  });
  const rowData = Array.from({ length: 10000 }, (_, index) => order("Order A-" + index, index));
  const grid = agGrid.createGrid(document.getElementById("grid"), {
    rowData,
    columnDefs: Object.keys(rowData[0]).map((field) => ({ field, width: field === "name" ? 220 : 125 })),
    defaultColDef: { filter: true, editable: true },
  });
  let items = 0;
  document.getElementById("add").onclick = () =>
    grid.applyTransaction({ add: [order("Basket holds " + ++items + " items", items)], addIndex: 0 });
</script>`,
  );
}

function article() {
  // A fixed seed gives every run the same text.
  let seed = 1;
  const word = () => VOCABULARY[(seed = (seed * 48_271) % 2_147_483_647) % VOCABULARY.length];
  const words = (/** @type {number} */ count) => Array.from({ length: count }, word).join(' ');
  const link = () => `<a href="/topic/${word()}-${word()}">${words(2)}</a>`;
  const sentence = () => `${words(9)} ${link()} ${words(6)} <em>${word()}</em> ${words(4)}.`;
  const tableRow = (/** @type {number} */ row) => `<tr><td>${link()}<td>${words(3)}<td>${row * 7}`;
  const section = (/** @type {number} */ index) => `<section><h2>Part${index} ${words(3)}</h2>
${repeat(3, () => `<p>${repeat(4, sentence)}</p>`)}
<ul>${repeat(4, () => `<li>${link()} ${words(5)}`)}</ul>
<table><tr><th>Topic<th>Note<th>Count${repeat(4, tableRow)}</table></section>`;
  return page('Article', `<article>${repeat(25, section)}</article>`);
}

/** @param {number} elements */
function records(elements) {
  const record = (/** @type {number} */ index) => `<div><h2>Record ${index}</h2>
<p><span>Filed</span> <b>today</b> <a href="/record/${index}">Details</a></p>
<ul><li>Open</li><li><button>Archive</button></li></ul></div>`;
  return page('Records', repeat(elements / ELEMENTS_PER_RECORD, record));
}

/**
 * Plain `div`s, so that nothing but their likeness tells that each is a card.
 * @param {number} count
 */
function cards(count) {
  const card = (/** @type {number} */ index) => `<div class="card"><div>Product ${index}</div>
<div>${index}.00</div><div><button onclick="add(${index})">Add</button></div></div>`;
  return page(
    'Products',
    `${repeat(count, card)}
<script>
  let items = 0;
  const add = (product) => (document.title = ++items + " of product " + product);
</script>`,
  );
}

/** @returns {Record<string, string>} HTML by page name. */
export function generatePages() {
  return {
    form: form(),
    task: task(),
    animated: task(ANIMATIONS),
    costly: task(COSTLY_CLICKS),
    grid: grid(),
    article: article(),
    'elements-10000': records(10_000),
    'elements-100000': records(100_000),
    'cards-1000': cards(1000),
    'cards-10000': cards(10_000),
  };
}
