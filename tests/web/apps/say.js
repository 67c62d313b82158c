export function say(text) {
  document.querySelector('output').textContent = `RESULT ${text} end`;
}
