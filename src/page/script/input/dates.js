// Reads dates and times as people write them, when they can mean only one thing.

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = /(?:^|[\sT,]+)(?:at )?(\d{1,2})(?::(\d\d)(:\d\d)?\s*([ap])?|\s*([ap]))\.?m?\.?$/i;
const DATE_WORDS = new RegExp(
  `\\b(${MONTHS.join('|')}|mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\\d)(st|nd|rd|th)\\b`,
  'gi',
);

/** @type {(number: number) => string} */
const twoDigits = number => String(number).padStart(2, '0');

/** @param {string} text */
function isoTime(text) {
  const [, hours, minutes = '00', seconds = '', half, bareHalf] = CLOCK.exec(text) ?? [];
  const noon = (half ?? bareHalf)?.toLowerCase();
  if (hours === undefined || (noon && +hours > 12)) return undefined;
  return `${twoDigits(noon ? (+hours % 12) + (noon === 'p' ? 12 : 0) : +hours)}:${minutes}${seconds}`;
}

/**
 * @param {string} text
 * @param {boolean} hasDay
 * @returns {string[]} Each day or month that it can mean.
 */
function isoDates(text, hasDay) {
  const numbers = [...(text.match(/\d+/g) ?? [])];
  const yearAt = numbers.findIndex(number => number.length === 4);
  if (yearAt < 0) return [];
  const [year] = numbers.splice(yearAt, 1);
  const named = (text.toLowerCase().match(/[a-z]{3,}/g) ?? [])
    .map(word => MONTHS.indexOf(word.slice(0, 3)) + 1)
    .filter(Boolean);
  const parts = [...named, ...numbers.map(Number)];
  if (parts.length !== (hasDay ? 2 : 1)) return [];
  const isInOrder = !hasDay || named.length > 0 || yearAt === 0;
  // Dots always put the day first. With slashes, 04/05 is April to some and May to others.
  const orders = isInOrder ? [parts] : text.includes('.') ? [parts.toReversed()] : [parts, parts.toReversed()];
  const possible = orders.filter(([month, day = 1]) => month <= 12 && day <= 31);
  return [...new Set(possible.map(order => [year, ...order.map(twoDigits)].join('-')))];
}

/**
 * @param {string} type An input's type.
 * @param {string} text
 * @returns {string | undefined} The value in the form that such an input takes.
 */
export function isoValue(type, text) {
  if (type === 'time') return text.replace(CLOCK, '') === '' ? isoTime(text) : undefined;
  const hasTime = type === 'datetime-local';
  if (!hasTime && type !== 'date' && type !== 'month') return undefined;
  const [date, ...others] = isoDates(hasTime ? text.replace(CLOCK, '') : text, type !== 'month');
  if (!date || others.length > 0) return undefined;
  const time = isoTime(text);
  return hasTime ? time && `${date}T${time}` : date;
}

/**
 * Each moment that a text can mean, if it is a day, a time or both, and nothing else.
 * @param {string} text
 */
export function momentsOf(text) {
  const [day, time = '00:00'] = [text.replace(CLOCK, ''), isoTime(text)];
  if (text === '' || /\p{L}/u.test(day.replace(DATE_WORDS, ''))) return [];
  return (day === '' ? [''] : isoDates(day, true)).map(date => `${date}T${`${time}:00`.slice(0, 8)}`);
}
