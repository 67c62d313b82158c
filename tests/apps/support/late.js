// Checks `settled`: after a reply that says so, nothing more may come.

import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 3000;

/**
 * Its lines, without what changes by itself: the ids of what is drawn anew, and the numbers of clocks.
 * @param {string} reply
 */
const linesOf = reply =>
  reply
    .slice(reply.indexOf('\n\n'))
    .split(/\n|\[el_\d+\]/)
    .map(line =>
      line
        .replace(/ (box=\S+|focused)/g, '')
        .replace(/\d+(:\d\d)+|\d+ \w+ ago/g, '#')
        .trim(),
    )
    .filter(Boolean);

export class LateResults {
  replies = 0;
  unsettled = 0;
  /** @type {string[]} */
  late = [];

  /**
   * @param {import('./agent.js').Agent} agent
   * @param {string} step
   */
  async lookAgain(agent, step) {
    const [head] = agent.reply.split('\n\n');
    const sessionId = agent.sessionId || /^session_id: (\S+)$/m.exec(head)?.[1];
    if (/^dialog: /m.test(head) || !/^(open|navigate|click|type|act|dialog|snapshot) /.test(step)) return;
    this.replies += 1;
    if (/^settled: false$/m.test(head)) return void (this.unsettled += 1);
    await sleep(PAUSE_MS);
    const input = { session_id: sessionId, snapshot_mode: 'diff', boxes: /"boxes":true/.test(step) };
    const text = await (await agent.request('/v1/tools/browser_snapshot', input, 'text/plain')).text();
    const later = /^diff: true$/m.test(text) ? `\n\n${(text.match(/(?<=^\+ ).*/gm) ?? []).join('\n')}` : text;
    const before = new Set(linesOf(agent.reply));
    // What has only gone, as a toast does, is no result.
    const came = linesOf(later).filter(line => !before.has(line));
    if (came.length > 0) this.late.push(`late after ${step.slice(0, 100)}: ${came.join(' / ').slice(0, 200)}`);
  }

  summary() {
    return [
      `${this.replies} replies, ${this.unsettled} not settled, ${this.late.length} with a late change`,
      ...this.late,
    ];
  }
}
