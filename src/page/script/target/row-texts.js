// Picks the texts by which a recorded target names its row or card.

import {
  RECORD_KINDS,
  fieldsIn,
  hasPeers,
  peersOf,
  piecesOf,
  placeNumbersOf,
  recordAround,
  separateTexts,
} from '../model/records.js';
import { holdsValue } from '../model/fields.js';
import { plainText } from '../model/text.js';
import { outermost } from '../model/view.js';
import { RANK, Wanted, lowest } from '../model/wording.js';
import { rowNumberIn } from './seen.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

const MAX_COMPARED_PEERS = 60;
const MAX_RECORD_TEXTS = 8;
const MIN_NAMED_PEERS = 2;
const MAX_BRIEF_TEXTS = 4;
/** Texts that say only how long ago, and are different tomorrow. */
const FLEETING = /^((\S+ ){1,4}ago|(just )?now|today|yesterday(,? (at )?\d{1,2}:\d\d( ?[ap]m)?)?)$/i;
/** Such as `1 of 4 selected` or `Showing rows: 1 to 3`. It changes with the list that it counts. */
const TALLY = /^(?=.*\d (of|to) \d).*\b(selected|showing|rows|results|entries)\b/i;
/** It may be all that tells one slot from the next. */
const TIME_OF_DAY = /^(\D+ )?\d{1,2}:\d\d( ?[ap]m)?( ?[-–] ?\d{1,2}:\d\d( ?[ap]m)?)?$/i;

/**
 * The texts of a box that the caller's `within` was matched by.
 * @param {string[]} pieces
 * @param {string | null | undefined} named
 */
function namedAmong(pieces, named) {
  const parts = (named ?? '').split(/ [|>] /).map(part => new Wanted(part));
  const matched = parts.flatMap(part => {
    const found = pieces.filter(piece => part.rank(piece) < RANK.none);
    return lowest(found, piece => part.rank(piece)).slice(0, 1);
  });
  const isQuoted = (/** @type {string} */ piece) => Boolean(named) && new Wanted(piece).rank(named ?? '') < RANK.none;
  return matched.length > 0 ? matched : pieces.filter(isQuoted);
}

/**
 * Each choice of texts that says which row it is, the briefest first. `number` is one that was left out because it may
 * only count the rows.
 * @param {View} box
 * @param {View} target
 * @param {Namer} namer
 * @param {string | null | undefined} named how the caller named the row
 * @returns {{texts: string, number?: string}[]}
 */
export function rowTextsOf(box, target, namer, named) {
  const own = piecesOf(box, target, namer);
  const others = peersOf(box)
    .slice(0, MAX_COMPARED_PEERS)
    .map(peer => piecesOf(peer, target, namer));
  const [places, asNamed] = [placeNumbersOf(box), namedAmong(own, named)];
  const number = places.find(place => place === rowNumberIn(own, target, namer));
  const lasts = (/** @type {string} */ text) => asNamed.includes(text) || (!FLEETING.test(text) && text !== number);
  const differsInEachRow = (/** @type {number} */ column) =>
    new Set([own, ...others].map(row => row[column] ?? row)).size > others.length;
  const keys = own.filter(
    (text, column) => lasts(text) && differsInEachRow(column) && !others.some(row => row.includes(text)),
  );
  const usable = keys.length > 0 ? own.filter(lasts) : own;
  // What stands between two keys makes it unlikely that another row has them by chance.
  const span = usable.slice(usable.indexOf(keys[0]), usable.indexOf(keys[1] ?? keys[0]) + 1);
  const brief =
    keys.length === 0 ? usable.slice(0, MAX_BRIEF_TEXTS) : span.length <= MAX_BRIEF_TEXTS ? span : keys.slice(0, 2);
  const telling = [...brief, ...asNamed, ...usable.filter(text => TIME_OF_DAY.test(text))];
  const choices = [asNamed, telling, [...usable.slice(0, MAX_RECORD_TEXTS), ...telling]];
  // A row's place in its list may be the same as its id by chance.
  const isCounter = (/** @type {string} */ text, /** @type {number} */ at) =>
    at === 0 && text === own[1] && places.includes(text);
  return choices
    .filter(texts => texts.length > 0)
    .map(texts => ({
      texts: own.filter((text, at) => texts.includes(text) && !isCounter(text, at)).join(' | '),
      number: texts === asNamed || texts.includes(number ?? '') ? undefined : number,
    }));
}

/**
 * Whether it is the link that its row begins with, where each row begins with another. It then says which row it is.
 * @param {View} view
 * @param {Namer} namer
 */
function isNameOfItsRow(view, namer) {
  const box = view.role === 'link' ? recordAround(view, namer)?.box : undefined;
  /** @param {View} row */
  const nameOf = row => {
    const [link] = outermost(row, inner => inner.role === 'link' && inner.textLength > 0);
    return link && plainText(link) === separateTexts(row, undefined)[0] ? link : undefined;
  };
  if (!box || nameOf(box) !== view) return false;
  const peers = peersOf(box)
    .slice(0, MAX_COMPARED_PEERS)
    .filter(peer => !peer.table?.head.includes(peer));
  const names = [box, ...peers].map(nameOf).map(link => link && plainText(link));
  return peers.length >= MIN_NAMED_PEERS && !names.includes(undefined) && new Set(names).size === names.length;
}

/**
 * Whether the box that looks like its row is only a part of a form. Its texts are then labels, hints and messages.
 * @param {View} view
 * @param {Namer} namer
 */
function isInForm(view, namer) {
  const box = recordAround(view, namer)?.box;
  if (!box || RECORD_KINDS.has(box.role) || (holdsValue(view) && !namer.shownName(view))) return false;
  const peers = peersOf(box).slice(0, MAX_COMPARED_PEERS);
  /** @type {(row: View) => string[]} */
  const fieldNames = row => outermost(row, holdsValue).map(field => namer.shownName(field));
  const own = fieldNames(box);
  // Rows of a list have the same fields, and the parts of a form each have their own.
  const others = peers.flatMap(fieldNames);
  const isPart = holdsValue(view) && others.length > 0;
  const isWhole = fieldsIn(box) > 1 && box.multiline && peers.length > 0;
  return (isPart || isWhole) && !others.some(name => own.includes(name));
}

/**
 * Whether the box that looks like its row is a list's toolbar: it stands alone, and has only labels and a tally.
 * @param {View} view
 * @param {Namer} namer
 */
function isInToolbar(view, namer) {
  const record = recordAround(view, namer);
  if (!record || RECORD_KINDS.has(record.box.role) || hasPeers(record.box)) return false;
  const texts = record.pieces.filter(text => !text.endsWith(':'));
  return texts.length === 1 && TALLY.test(texts[0]);
}

/**
 * For a target that has no namesake on the page.
 * @type {(view: View, namer: Namer) => boolean}
 */
export const needsNoRow = (view, namer) =>
  isNameOfItsRow(view, namer) || isInForm(view, namer) || isInToolbar(view, namer);
