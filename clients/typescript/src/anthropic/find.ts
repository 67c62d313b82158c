// Ranks a snapshot's elements and lines by the words of a query. No model reads the query.

import { type Line, outline, shortened } from './outline.js';
import { fromPage, fromSnapshot } from './refs.js';

const MAX_MATCHES = 20;
const MAX_TEXT_CHARS = 300;
const WEIGHT = { name: 4, text: 3, state: 3, role: 2, row: 2, parent: 1, wholeName: 2 };
const FILLERS = new Set(wordsOf('a an the of for to in on at with and or that which is my this all any element page'));
const FIELDS = 'textbox searchbox combobox spinbutton';
/** What people call the roles. A role's own name counts too. */
const SYNONYMS: [words: string, roles: string][] = [
  ['button btn icon', 'button clickable'],
  ['anchor hyperlink', 'link'],
  ['field input box bar textfield textarea editor', FIELDS],
  ['search', 'searchbox'],
  ['dropdown select selector picker list', 'combobox listbox'],
  ['checkbox tickbox box toggle switch', 'checkbox switch menuitemcheckbox'],
  ['option choice item', 'option radio menuitem treeitem'],
  ['range', 'slider'],
  ['number', 'spinbutton'],
  ['menu nav navbar', 'navigation menu menubar menuitem'],
  ['modal popup', 'dialog alertdialog'],
  ['header', 'banner heading'],
  ['title headline', 'heading'],
  ['footer', 'contentinfo'],
  ['sidebar', 'complementary'],
  ['error warning message', 'alert'],
  ['image picture photo logo', 'img'],
  ['frame', 'iframe'],
];
const ROLE_WORDS = SYNONYMS.map(([words, roles]) => ({ words: wordsOf(words), roles: roles.split(' ') }));
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

interface Entry {
  shown: string;
  role: string;
  name: string[];
  /** Where a word may be found, and what it counts there. */
  places: [words: string[], weight: number][];
}

export function find(snapshot: string, isWhole: boolean, query: string): string {
  const all = wordsOf(query);
  const telling = all.filter(word => !FILLERS.has(word));
  const words = [...new Set(telling.length > 0 ? telling : all)];
  const scored = outline(snapshot)
    .flatMap((line, index, lines) => entriesOf(line, lines[index - 1]))
    .map(entry => {
      const weights = words.map(word => weightOf(word, entry));
      // Fillers count here, since they tell "Sign in" from "Sign up".
      const isNamed = entry.name.length > 0 && entry.name.every(word => all.includes(word));
      const score = weights.reduce((sum, weight) => sum + weight, 0);
      return { entry, weights, score: score > 0 && isNamed ? score + WEIGHT.wholeName : score };
    })
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score);
  const matches = scored.filter(({ score }) => score * 3 > scored[0]!.score);
  const missing = words.filter((_, index) => !scored.some(({ weights }) => weights[index]));

  const count =
    matches.length > MAX_MATCHES ? `The best ${MAX_MATCHES} of ${matches.length} matches` : 'Matches, best first';
  return [
    "This search matches the query's words and role names, not its meaning.",
    !isWhole && 'The page is too long, and only its start was searched.',
    missing.length > 0 && fromPage(`Nothing on the page matches: ${missing.join(', ')}.`),
    matches.length > 0 ? `${count}:` : 'No matches. Try words that the page shows, or read_page.',
    ...matches.slice(0, MAX_MATCHES).map(({ entry }) => fromSnapshot(entry.shown)),
  ]
    .filter(Boolean)
    .join('\n');
}

function entriesOf(line: Line, before: Line | undefined): Entry[] {
  const around = wordsOf(line.parent?.elements.map(({ role, name }) => `${role} ${name}`).join(' ') ?? '');
  const text = line.text.trim();
  if (line.elements.length === 0) {
    const role = text.startsWith('#') ? 'heading' : text.startsWith('img "') ? 'img' : '';
    return [{ shown: shortened(text, MAX_TEXT_CHARS), role, name: [], places: [[withPairs(text), WEIGHT.text]] }];
  }
  // Its neighbours' names say nothing of an element, unless they are in a row with it.
  const isRow = text.startsWith('|');
  const beside = line.elements.reduce((rest, it) => rest.replace(it.text, () => (isRow ? it.name : '')), text).trim();
  return line.elements.map(element => {
    // A field without a label usually follows its text.
    const context = beside || (!element.name && before?.elements.length === 0 ? before.text.trim() : '');
    const shown = shortened(element.text, MAX_TEXT_CHARS);
    return {
      shown: /[\p{L}\p{N}]/u.test(context) ? `${shown} near: ${shortened(context, MAX_TEXT_CHARS)}` : shown,
      role: element.role,
      name: wordsOf(element.name),
      places: [
        [withPairs(element.name), WEIGHT.name],
        [wordsOf(element.states.replace(/ [a-z]+=/g, ' ')), WEIGHT.state],
        [withPairs(context), WEIGHT.row],
        [around, WEIGHT.parent],
      ],
    };
  });
}

function weightOf(word: string, { role, places }: Entry): number {
  const isRole = word === role || ROLE_WORDS.some(({ words, roles }) => words.includes(word) && roles.includes(role));
  const isIn = (other: string) =>
    other === word || (word.length >= 5 && other.startsWith(word)) || (UNSPACED.test(word) && other.includes(word));
  return Math.max(isRole ? WEIGHT.role : 0, ...places.map(([words, weight]) => (words.some(isIn) ? weight : 0)));
}

/** Without case, accents and plural endings. */
function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const words = plain.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map(word => word.replace(/(?<=x|ss|ch|sh)es$|(?<=..[^s])s$/, ''));
}

/** So that "login" finds "Log in". */
function withPairs(text: string): string[] {
  const words = wordsOf(text);
  return [...words, ...words.slice(1).map((word, index) => words[index] + word)];
}
