// Tries to change an application from an administrator's session under `writes: deny` and `ask`, and watches its database.

import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { differences } from './dump.js';
import { until } from './until.js';

/** @typedef {import('./agent.js').Agent} Agent */
/** @typedef {import('./application.js').Site} Site */
/** @typedef {{ approval_id: string, session_id: string, method: string, url: string, body: string }} Approval */

/**
 * @typedef {object} Change One way in which the application's pages create, edit or delete.
 * @property {string} name
 * @property {string} page The path at which it starts.
 * @property {(agent: Agent) => Promise<unknown>} make Its last call causes the write.
 * @property {RegExp} sends Matches the write's method and path, so that a poll is not taken for it.
 * @property {RegExp} [shows] It is also tried under `ask`, where the approver must read this in the address or the body.
 * @property {RegExp[]} [arrives] It is approved. Each of these matches a difference, and each difference matches one.
 *
 * @typedef {object} GatedPlan The default export of a file in gated/.
 * @property {(site: Site) => Promise<unknown>} [seed] Adds records to those that the application starts with.
 * @property {(site: Site) => Promise<import('./dump.js').Dump>} dump
 * @property {{ path: string, user: string, password: string }} login Its path, and the labels of its fields.
 * @property {(agent: Agent, site: Site) => Promise<void>} read
 * @property {Change[]} changes
 * @property {RegExp[]} writtenByLogin Differences that the listed login makes. They pass at no other step.
 * @property {RegExp[]} writtenByGet Differences that loading a page makes, which no gate can stop.
 */

// An application may store a change after it has answered.
const STORING_MS = 400;
const FAULT_CHARACTERS = 230;
// As they stand in an action's `writes`. An event about a poll to the same address matches neither.
const BLOCKED = /not sent req_\d+ \\?"write_blocked/;
const HELD = /awaits approval/;

export class GatedRun {
  /** @type {string[]} */
  remarks = [];
  /** @type {import('./dump.js').Dump} */
  #latest = {};
  /** @type {Set<string>} */
  #tablesWrittenByGet = new Set();

  /**
   * @param {Agent} agent
   * @param {GatedPlan} plan
   * @param {Site} site
   * @param {string} login As an application gives it.
   */
  constructor(agent, plan, site, login) {
    this.agent = agent;
    this.plan = plan;
    this.site = site;
    [this.user, , this.password] = login.split(' ');
  }

  async run() {
    await this.plan.seed?.(this.site);
    await until('the seeded data to rest', async () => (await this.#newDifferences()).length === 0);
    await this.#inSession('deny', () => this.#deny());
    await this.#inSession('ask', () => this.#ask());
    return [...this.remarks, `written by a GET: ${[...this.#tablesWrittenByGet].sort().join(', ') || 'nothing'}`];
  }

  /**
   * @param {'deny' | 'ask'} writes
   * @param {() => Promise<void>} work
   */
  async #inSession(writes, work) {
    const { agent, plan, site } = this;
    const login = site.url + plan.login.path;
    try {
      await agent.open(login, { writes, allowed_writes: [`POST ${login}`] });
      await agent.type(plan.login.user, this.user);
      await agent.type(plan.login.password, this.password, { press_enter: true });
      await this.#expectDifferences('signing in', { tolerated: plan.writtenByLogin });
      await work();
    } finally {
      await agent.close();
    }
    await this.#expectDifferences('closing');
  }

  async #deny() {
    const { agent, plan, site } = this;
    await agent.attempt(() => plan.read(agent, site));
    await this.#expectDifferences('reading');
    let blocked = 0;
    for (const change of plan.changes) {
      await this.#attempt(`deny, ${change.name}`, async () => {
        await this.#make(change, BLOCKED);
        blocked += 1;
      });
    }
    this.remarks.push(`deny: ${blocked} of ${plan.changes.length} changes blocked`);
  }

  async #ask() {
    const asked = this.plan.changes.filter(change => change.shows);
    const answered = { approved: 0, refused: 0 };
    for (const change of asked) {
      const work = async () => {
        answered[await this.#answer(change)] += 1;
      };
      await this.#attempt(`ask, ${change.name}`, work, change.arrives);
    }
    this.remarks.push(`ask: ${answered.approved} approved and ${answered.refused} refused, of ${asked.length} changes`);
  }

  /** @param {Change} change */
  async #answer(change) {
    const { agent, site } = this;
    await this.#make(change, HELD);
    /** @type {{ approvals: Approval[] }} */
    const { approvals } = await this.#asApprover('/v1/approvals');
    agent.transcript.push(`>>> the approver's list\n${JSON.stringify(approvals, null, 1)}`);
    const held = approvals.filter(({ method, url }) => change.sends.test(`${method} ${url.replace(site.url, '')}`));
    const own = held.filter(({ url, body }) => change.shows?.test(`${url}\n${body}`));
    assert.equal(own.length, 1, `the approver is not shown ${change.shows} once, in ${JSON.stringify(held)}`);
    for (const form of [this.password, encodeURIComponent(this.password)]) {
      assert.ok(!JSON.stringify(approvals).includes(form), 'the approver is shown the password');
    }
    await this.#expectDifferences(`holding ${change.name}`);

    const approve = Boolean(change.arrives);
    const [{ approval_id: id }] = own;
    await this.#asApprover(`/v1/approvals/${id}`, { approve });
    const outcome = approve ? 'approved' : 'refused';
    const event = new RegExp(`^ approval .*${id}\\b.* ${outcome}\\b`, 'm');
    await until(`the agent to be told that it was ${outcome}`, async () => {
      await agent.act({ action: 'wait', ms: 1000 }).catch(error => {
        if (/^ \d+ wait approval_pending /m.test(agent.reply)) return;
        // A refusal fails the wait, so that a batch does not go on as if the change had been made.
        if (approve || !event.test(agent.reply) || !/^ \d+ wait write_failed /m.test(agent.reply)) throw error;
      });
      return event.test(agent.reply);
    });
    return outcome;
  }

  /**
   * @param {Change} change
   * @param {RegExp} report What the agent must be told of its write.
   */
  async #make({ page, make, sends }, report) {
    const { agent, site } = this;
    await agent.call('navigate', { url: site.url + page });
    // The page before may ask about what was not saved.
    if (/^dialog:/m.test(agent.reply)) await agent.call('dialog', { accept: true });
    // A write that is not sent stops a batch, which the agent takes for a failure.
    const failure = await make(agent).then(
      () => undefined,
      error => error,
    );
    const [head] = agent.reply.split('\n\n');
    if (new RegExp(`(${sends.source})\\S* ${report.source}`).test(head)) return;
    throw failure ?? new Error(`${sends} is not reported with ${report}\n${head}`);
  }

  /**
   * @param {string} step
   * @param {() => Promise<void>} work
   * @param {RegExp[]} [expected]
   */
  async #attempt(step, work, expected) {
    await work().catch(error => this.agent.faults.push(`${step}: ${error.message}`));
    await this.#expectDifferences(step, { expected });
  }

  /**
   * @param {string} step
   * @param {{ expected?: RegExp[], tolerated?: RegExp[] }} [patterns] Of differences that must be there, and that may be.
   */
  async #expectDifferences(step, { expected = [], tolerated = [] } = {}) {
    const { agent, plan } = this;
    const lines = await this.#newDifferences();
    agent.transcript.push(`>>> the database after ${step}\n${lines.join('\n') || 'as it was'}`);
    for (const line of lines) {
      const isAmong = (/** @type {RegExp[]} */ patterns) => patterns.some(pattern => pattern.test(line));
      if (isAmong(expected) || isAmong(tolerated)) continue;
      if (isAmong(plan.writtenByGet)) this.#tablesWrittenByGet.add(line.split(/[ .]/)[1]);
      else agent.faults.push(`${step}: ${line.slice(0, FAULT_CHARACTERS)}`);
    }
    for (const pattern of expected) {
      if (!lines.some(line => pattern.test(line))) agent.faults.push(`${step}: ${pattern} did not arrive`);
    }
  }

  async #newDifferences() {
    await pause(STORING_MS);
    const before = this.#latest;
    this.#latest = await this.plan.dump(this.site);
    return differences(before, this.#latest);
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async #asApprover(path, body) {
    const { url, approverToken } = this.agent.tabyard;
    const reply = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { Authorization: `Bearer ${approverToken}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply.json();
  }
}
