// Gives each field of each form an awkward value, submits the form, and compares with what the server was sent.

import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {import('./recorder.js').Received} Received */
/** @typedef {{ id: string, label: string, type: string, disabled: boolean, value: string | null, options: string[] }} Field */

/** @type {Record<string, (serial: number) => string>} Each is valid for its kind of field, and unlike any other. */
const AWKWARD = {
  text: serial => `O'Brien & Zoë "${serial}" <1.5%>`,
  search: serial => `a+b=${serial}?`,
  textarea: serial => `Dear "Zoë" ${serial},\n\n1.5 < 2 & so on`,
  password: serial => `p&ss wörd+${serial}`,
  email: serial => `o'brien+${serial}@mail.example`,
  url: serial => `https://shop.example/a%20b?c=${serial}&d#e`,
  tel: serial => `+49 30 1234-${serial}`,
  number: serial => String(serial),
  date: serial => `2031-04-${10 + (serial % 18)}`,
  time: serial => `14:${10 + (serial % 50)}`,
};
/** Those in which Enter submits the form. */
const ONE_LINE = /^(text|search|password|email|url|tel|number)$/;
const SEND_MS = 500;

/** @param {string} html */
const unescaped = html =>
  html
    .replace(/&#x?([\da-f]+);/gi, (whole, code) => String.fromCodePoint(parseInt(code, /x/i.test(whole) ? 16 : 10)))
    .replace(/&(lt|gt|quot|amp);/g, (_, name) => '<>"&'[['lt', 'gt', 'quot', 'amp'].indexOf(name)]);

/**
 * @param {unknown} json
 * @returns {string[]}
 */
const leavesOf = json => (typeof json === 'object' && json ? Object.values(json).flatMap(leavesOf) : [String(json)]);

/** @param {Received} request */
async function valuesIn({ url, type, body }) {
  const query = [...new URL(url, 'http://site').searchParams.values()];
  const content = new Response(new Uint8Array(body), { headers: { 'content-type': type } });
  const sent = type.includes('json')
    ? leavesOf(await content.json())
    : /form/.test(type)
      ? [...(await content.formData()).values()]
      : [];
  return [...query, ...sent].map(value => String(value).replaceAll('\r\n', '\n'));
}

/**
 * The values of the options with this label, in the HTML that the server has sent.
 * @param {string[]} pages
 * @param {string} label
 */
const valuesOfOption = (pages, label) =>
  pages
    .flatMap(page => [...page.matchAll(/<option[^>]*? value="([^"]*)"[^>]*>([^<]*)/g)])
    .filter(([, , text]) => unescaped(text).trim() === label)
    .map(([, value]) => unescaped(value));

/**
 * @param {string[]} sent
 * @param {string} value
 */
function holds(sent, value) {
  // An editor sends its paragraphs inside markup or JSON of its own.
  const paragraphs = value.split('\n').filter(Boolean);
  const isInMarkup = (/** @type {string} */ text) =>
    /^[<{[]/.test(text) &&
    paragraphs.every(line => unescaped(text).includes(line) || text.includes(JSON.stringify(line).slice(1, -1)));
  return sent.some(text => text === value || isInMarkup(text));
}

class FormCheck {
  serial = 10;
  forms = 0;
  unsent = 0;
  arrived = 0;
  /** @type {string[]} */
  refused = [];
  /** @type {string[]} */
  lost = [];

  /**
   * @param {import('./agent.js').Agent} agent
   * @param {import('./recorder.js').Recorder} recorder
   */
  constructor(agent, recorder) {
    this.agent = agent;
    this.recorder = recorder;
  }

  /**
   * @param {string} tool
   * @param {object} body
   */
  async call(tool, body) {
    return (await this.agent.request(`/v1/sessions/${this.agent.sessionId}/${tool}`, body)).json();
  }

  /**
   * @param {string} url
   * @returns {Promise<Field[][]>} The fields of each of its forms.
   */
  async formsAt(url) {
    await this.call('navigate', { url });
    return this.shownForms();
  }

  /** @returns {Promise<Field[][]>} */
  async shownForms() {
    const { forms = [] } = await this.call('read', {});
    return forms.map((/** @type {{ fields: Field[] }} */ form) => form.fields.filter(field => !field.disabled));
  }

  /**
   * @param {Field} field
   * @returns {{ action: string, value: string, forms: string[] } | undefined} With the forms in which it may be sent.
   */
  valueFor({ type, value: held, options }) {
    const label = options.findLast(
      option => option !== held && valuesOfOption(this.recorder.pages, option).some(Boolean),
    );
    if (label) return { action: 'select', value: label, forms: valuesOfOption(this.recorder.pages, label) };
    const value = AWKWARD[type]?.(this.serial++);
    return value ? { action: 'fill', value, forms: [value] } : undefined;
  }

  /** @param {() => Promise<Field[]>} readFields It is asked for each field, since a choice may draw the form anew. */
  async check(readFields) {
    const submitter = async () => (await readFields()).find(field => ONE_LINE.test(field.type));
    if (!(await submitter())) return;
    this.forms += 1;
    /** @type {{ field: Field, forms: string[] }[]} */
    let entered = [];
    for (let at = 0, field; (field = (await readFields())[at]); at++) {
      const { forms, ...command } = this.valueFor(field) ?? {};
      if (!forms) continue;
      const { results, events = [] } = await this.call('act', { commands: [{ ...command, ref: field.id }] });
      const [{ error, detail } = { error: 'failed', detail: '' }] = results ?? [];
      // A field that lost its value when it was left for this one is named by an event.
      const isLoss = error === 'value_not_kept' && /when it was left/.test(detail);
      if (error && error !== 'write_failed' && !isLoss) this.refused.push(`${field.label}: ${error}. ${detail}`);
      else entered.push({ field, forms });
      for (const change of events.filter((/** @type {{ type: string }} */ event) => event.type === 'value_changed')) {
        this.refused.push(`${change.field}: value_changed`);
        entered = entered.filter(({ field }) => field.label !== change.field);
      }
    }
    const from = this.recorder.requests.length;
    await this.call('act', { commands: [{ action: 'keypress', ref: (await submitter())?.id, key: 'Enter' }] });
    await sleep(SEND_MS);
    const sent = (await Promise.all(this.recorder.requests.slice(from).map(valuesIn))).flat();
    const missing = entered.filter(({ forms }) => !forms.some(form => holds(sent, form)));
    const isSent = entered.some(entry => !missing.includes(entry) && entry.field.options.length === 0);
    if (!isSent) return void (this.unsent += 1);
    this.arrived += entered.length - missing.length;
    this.lost.push(...missing.map(({ field, forms }) => `${field.label} (${field.type}): ${JSON.stringify(forms[0])}`));
  }
}

/**
 * Goes back to each page that the task has seen. The application gets no posted form, so that its pages stay as they are.
 * @param {import('./agent.js').Agent} agent
 * @param {import('./recorder.js').Recorder} recorder
 * @param {RegExp} [unsentFields]
 * @returns {Promise<string[]>} What was found. A value that neither arrived nor was refused is the agent's fault too.
 */
export async function checkForms(agent, recorder, unsentFields) {
  const isMeantToBeSent = (/** @type {Field} */ field) => !unsentFields?.test(field.label);
  const check = new FormCheck(agent, recorder);
  const urls = recorder.requests
    .filter(({ isPage }) => isPage)
    .map(({ url }) => `http://127.0.0.1:${recorder.port}${url}`);
  const seen = new Set();
  recorder.holdsForms = true;
  for (const url of new Set(urls)) {
    const shapes = (await check.formsAt(url)).map(fields => fields.map(field => field.label).join());
    for (const [index, shape] of shapes.entries()) {
      if (seen.has(shape)) continue;
      seen.add(shape);
      await check.formsAt(url);
      await check.check(async () => (await check.shownForms())[index]?.filter(isMeantToBeSent) ?? []);
    }
  }
  const { forms, unsent, arrived, refused, lost } = check;
  agent.faults.push(...lost.map(field => `a value was accepted, and not sent: ${field}`));
  const summary = `${forms} forms, ${unsent} not sent; ${arrived} values arrived, ${refused.length} refused, ${lost.length} lost`;
  return [summary, ...refused.map(field => `refused ${field}`)];
}
