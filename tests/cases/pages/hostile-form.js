// Wires the form that the hostile pages share, before they break what it uses.

const [wait, ask] = [setTimeout.bind(window), fetch.bind(window)];
const [field, select, chip, output] = ['input', 'select', 'span', 'output'].map(tag => document.querySelector(tag));
const order = () => (output.textContent = `RESULT ${field.value} ${select.value} end`);
window.wire = () => chip.addEventListener('click', () => wait(() => ask('/slow?ms=100').then(order), 100));
