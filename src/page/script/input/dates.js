// Reads dates and times as people write them, when they can mean only one thing.

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = /(?:^|[\sT,]+)(?:at )?(\d{1,2})(?::(\d\d)(:\d\d)?\s*([ap])?|\s*([ap]))\.?m?\.?$/i;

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
 */
function isoDate(text, hasDay) {
  const numbers = [...(text.match(/\d+/g) ?? [])];
  const yearAt = numbers.findIndex(number => number.length === 4);
  if (yearAt < 0) return undefined;
  const [year] = numbers.splice(yearAt, 1);
  const named = (text.toLowerCase().match(/[a-z]{3,}/g) ?? [])
    .map(word => MONTHS.indexOf(word.slice(0, 3)) + 1)
    .filter(Boolean);
  const parts = [...named, ...numbers.map(Number)];
  if (parts.length !== (hasDay ? 2 : 1)) return undefined;
  if (hasDay && named.length === 0 && yearAt > 0) {
    // Dots always put the day first. With slashes, 04/05 is April to some and May to others.
    if (parts[0] > 12 || text.includes('.')) parts.reverse();
    else if (parts[1] <= 12 && parts[0] !== parts[1]) return undefined;
  }
  return [year, ...parts.map(twoDigits)].join('-');
}

/**
 * @param {string} type An input's type.
 * @param {string} text
 * @returns {string | undefined} The value in the form that such an input takes.
 */
export function isoValue(type, text) {
  if (type === 'time') return text.replace(CLOCK, '') === '' ? isoTime(text) : undefined;
  if (type === 'date' || type === 'month') return isoDate(text, type === 'date');
  const [date, time] = [isoDate(text.replace(CLOCK, ''), true), isoTime(text)];
  return type === 'datetime-local' && date && time ? `${date}T${time}` : undefined;
}
