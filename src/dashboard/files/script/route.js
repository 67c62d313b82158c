const PREFIX = '#/sessions/';

/** @param {string} id */
export const sessionLink = id => PREFIX + id;

export const selectedSession = () => (location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : '');
