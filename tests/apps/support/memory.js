// Fills in the folded lines of a reply from the page before it.

export const UNKNOWN_ID = 'el_0';
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const FOLD = new RegExp(
  String.raw`^ *\[\.\.\. as before: (?:(\d+) lines, from |the line )(${STRING})(?: to (${STRING}))?`,
);

/** @type {(text: string) => string[]} */
const wordsOf = text => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(line: string, quoted: string) => boolean} Whether the line has those words, in their order. */
function has(line, quoted) {
  let at = 0;
  return wordsOf(JSON.parse(quoted)).every(word => (at = line.indexOf(word, at)) >= 0);
}

export class Memory {
  /** @type {string[]} */
  #page = [];

  /** @param {string} reply */
  unfold(reply) {
    let from = 0;
    const lines = reply.split('\n').flatMap(line => {
      const [fold, count, first, last = first] = FOLD.exec(line) ?? [];
      if (!fold) return line;
      const starts = [...this.#page.keys()].filter(at => at >= from && has(this.#page[at], first));
      const start = starts.find(at => has(this.#page[at + Number(count ?? 1) - 1] ?? '', last)) ?? starts[0] ?? -1;
      // A reply leaves out repeated names, so the run may have fewer lines than the page had.
      const run = this.#page.slice(start, start + Number(count ?? 1));
      const end = run.findLastIndex(known => has(known, last));
      if (start < 0) return line;
      const found = end < 0 ? run : run.slice(0, end + 1);
      from = start + found.length;
      return line.includes('; new ids') ? found.map(known => known.replace(/\bel_\d+/g, UNKNOWN_ID)) : found;
    });
    if (/^ *(\[el_|\[\.\.\. as before)/m.test(reply) && !/^total: /m.test(reply))
      this.#page = lines.slice(lines.indexOf(''));
    return lines.join('\n');
  }
}
