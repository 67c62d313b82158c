// A program that takes mail and delivers none: node smtp-sink.js PORT FILE. Each mail becomes a line of JSON in FILE.

import { appendFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

const [port, file] = process.argv.slice(2);

createServer(socket => {
  const answer = (/** @type {string} */ line) => socket.write(`${line}\r\n`);
  /** @type {string[]} */
  let recipients = [];
  /** @type {string[] | undefined} Set while a mail's text is coming. */
  let lines;

  /** @param {string} line */
  function obey(line) {
    const verb = line.slice(0, 4).toUpperCase();
    if (verb === 'MAIL') recipients = [];
    if (verb === 'RCPT') recipients.push(/<(.*)>/.exec(line)?.[1] ?? '');
    if (verb === 'DATA') lines = [];
    answer({ DATA: '354 go on', QUIT: '221 bye' }[verb] ?? '250 ok');
  }

  answer('220 sink');
  createInterface({ input: socket, crlfDelay: Infinity })
    .on('error', () => socket.destroy())
    .on('line', line => {
      if (!lines) return obey(line);
      if (line !== '.') return lines.push(line.replace(/^\./, ''));
      appendFileSync(file, `${JSON.stringify({ recipients, message: lines.join('\n') })}\n`);
      lines = undefined;
      answer('250 kept');
    });
}).listen(Number(port), '127.0.0.1');
