// Splits a date or time over the spin buttons of a scripted date field.

import { idOf } from '../boot/ids.js';
import { normalize } from '../dom/strings.js';
import { ancestorsOf, attribute, textContentOf } from '../dom/tree.js';
import { segmentsOf } from '../model/fields.js';
import { follow } from '../target/describe.js';
import { isoValue } from './dates.js';
import { intend } from './verdict.js';

/** @import { SegmentPlan } from '../calls.js' */

/** In the order in which they are typed, so that no day is cut to fit the month that was there before. */
const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'period'];

/**
 * @param {Element} segment
 * @param {string[]} earlier the units of the segments before it
 */
function unitOf(segment, earlier) {
  // The field's own label may follow the segment's, and hold any word.
  const words = `${attribute(segment, 'data-type') ?? ''} ${attribute(segment, 'aria-label')?.split(',')[0] ?? ''}`;
  if (/period|meridiem|am\/pm/i.test(words) || /^\W*[ap]\W?m\W*$/i.test(textContentOf(segment))) return 'period';
  const named = UNITS.find(unit => new RegExp(`\\b${unit}`, 'i').test(words));
  const max = Number(attribute(segment, 'aria-valuemax'));
  if (named || max >= 1000) return named ?? 'year';
  if (max === 59) return earlier.includes('minute') ? 'second' : 'minute';
  if (max >= 28) return 'day';
  return max === 12 && !earlier.includes('month') ? 'month' : 'hour';
}

/**
 * @param {Element} group
 * @param {{text: string}} request
 * @returns {SegmentPlan}
 */
export function planSegments(group, { text }) {
  const segments = segmentsOf(group);
  /** @type {string[]} */
  const units = [];
  for (const segment of segments) units.push(unitOf(segment, units));
  const [hasDate, hasTime] = [units.includes('year'), units.includes('hour')];
  const [type, format] = !hasDate
    ? ['time', 'HH:MM']
    : hasTime
      ? ['datetime-local', 'YYYY-MM-DD HH:MM']
      : units.includes('day')
        ? ['date', 'YYYY-MM-DD']
        : ['month', 'YYYY-MM'];
  const value = isoValue(type, text.trim());
  if (!value || new Set(units).size < units.length || !(hasDate || hasTime))
    return { state: 'refused', format: `${format}, or each of its parts by itself` };
  const [year, month, day = '', hour = '', minute = '', second = '00'] = (hasDate ? value : `---${value}`).split(
    /[-T:]/,
  );
  const shownHour = units.includes('period') ? String(+hour % 12 || 12).padStart(2, '0') : hour;
  const keys = [year, month, day, shownHour, minute, second, +hour < 12 ? 'A' : 'P'];
  // A part that is right is left alone, since its first digit would make the date invalid for a moment.
  const parts = UNITS.flatMap((unit, index) =>
    units.includes(unit) && !holdsKeys(segments[units.indexOf(unit)], keys[index])
      ? { id: idOf(segments[units.indexOf(unit)]), keys: keys[index] }
      : [],
  );
  intend({
    control: follow(group),
    judge(now) {
      const drawn = segmentsOf(now);
      if (units.every((unit, at) => drawn[at] && holdsKeys(drawn[at], keys[UNITS.indexOf(unit)])))
        return { outcome: 'exact', value };
      const row = drawn.length > 0 && ancestorsOf(drawn[0]).find(at => at.contains(drawn[1]));
      return { outcome: 'other', value: normalize(textContentOf(row || now)) };
    },
    isWatched: true,
  });
  return { state: 'ready', parts };
}

/**
 * @param {Element} segment
 * @param {string} keys
 */
function holdsKeys(segment, keys) {
  const shown = textContentOf(segment)
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toUpperCase();
  if (/\D/.test(keys)) return shown.startsWith(keys);
  return Number(/^\d+$/.test(shown) ? shown : (attribute(segment, 'aria-valuenow') ?? NaN)) === Number(keys);
}
