// The page on which the API reference's examples work.

import { filledFields, find, setText } from './dom.js';

const form = find(document, 'form', HTMLFormElement);
const status = find(form, '[role=status]');
let kettles = 0;

find(form, '.add').addEventListener('click', () => setText(status, `Kettles in the basket: ${++kettles}.`));
find(form, '.order').addEventListener('click', () => {
  const { name = 'nobody', country } = filledFields(form);
  if (confirm('Place the order?')) setText(status, `Ordered for ${name} in ${country}.`);
});
