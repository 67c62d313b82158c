import { EventEmitter } from 'node:events';

/** Delimited JSON messages over a stream: replies are matched by id, the rest are events. */
export class Channel extends EventEmitter {
  /** @type {Map<string, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #closed = false;

  /**
   * @param {import("node:stream").Readable} input
   * @param {import("node:stream").Writable} output
   * @param {{delimiter: string, idType: (id: number) => number | string}} format
   */
  constructor(input, output, format) {
    super();
    this.output = output;
    this.format = format;
    let partial = '';
    input.setEncoding('utf8').on('data', chunk => {
      const messages = String(chunk).split(format.delimiter);
      messages[0] = partial + messages[0];
      partial = messages.pop() ?? '';
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    input.on('close', () => this.#close()).on('error', () => this.#close());
    output.on('error', () => this.#close());
  }

  /**
   * @param {object} message
   * @returns {Promise<any>}
   */
  request(message) {
    if (this.#closed) return Promise.reject(new Error('the connection is closed'));
    const id = this.format.idType(++this.#lastId);
    this.output.write(JSON.stringify({ id, ...message }) + this.format.delimiter);
    return new Promise((resolve, reject) => this.#pending.set(String(id), { resolve, reject }));
  }

  /** @param {any} message */
  #receive(message) {
    if (message.id === undefined) {
      this.emit(`${message.sessionId} ${message.method}`, message.params);
      return;
    }
    this.#pending.get(String(message.id))?.resolve(message);
    this.#pending.delete(String(message.id));
  }

  #close() {
    this.#closed = true;
    for (const { reject } of this.#pending.values()) reject(new Error('the connection closed'));
    this.#pending.clear();
  }
}
