// Text that CSS puts before and after an element.

/**
 * @param {Element} el
 * @param {'::before'|'::after'} side
 * @returns {string} '' when there is none, or only icon-font glyphs
 */
export function generatedText(el, side) {
  const style = getComputedStyle(el, side);
  const { content } = style;
  if (content.length < 3 || !content.includes('"')) return '';
  let text = '';
  for (const [part, string] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|"((?:[^"\\]|\\.)*)"|\//gs)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (part === '/') text = '';
    else if (string) text += unescapeCss(string);
  }
  text = text.replace(/\p{Co}/gu, '');
  if (!text.trim() || style.display === 'none' || style.visibility !== 'visible') return '';
  return style.display === 'inline' ? text : ` ${text} `;
}

/** @param {string} string */
function unescapeCss(string) {
  return string.replace(/\\([\da-f]{1,6}) ?|\\(.)/gis, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));
}
