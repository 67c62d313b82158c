const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

/** @param {string} at */
export const timeOfDay = at => clock.format(new Date(at));

/** @param {string} at */
export const dateAndTime = at => calendar.format(new Date(at));

/** @param {string} at */
export function age(at) {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} min`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}

/** @param {number} ms */
export const duration = ms => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {number} count */
export function bytes(count) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(count || 1) / 10), units.length - 1);
  return `${Number((count / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** @param {string} url */
export const shortUrl = url => url.replace(/^https?:\/\//, '').replace(/\/$/, '');

/** @param {{title: string, url: string}} page */
export const pageName = ({ title, url }) => title.trim() || shortUrl(url) || 'Untitled';

/** @param {{failed_steps: number}} session */
export const failedSteps = ({ failed_steps: count }) => `${count} failed ${count === 1 ? 'step' : 'steps'}`;

/** @param {number} count */
export const writeCount = count => `${count} ${count === 1 ? 'write' : 'writes'}`;

/** @param {number} ms */
export function timeLeft(ms) {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 1) return 'Its time is running out.';
  if (seconds < 120) return `${seconds} s left.`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min left.` : `${Math.floor(seconds / 3600)} h left.`;
}
