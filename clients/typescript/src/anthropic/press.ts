// The service has no separate mouse down and up, so a press is kept until its release.

import type { Command } from '../openapi.js';

const LONGEST_HOLD_MS = 30_000;

export class Press {
  readonly #path: number[][];
  #heldMs = 0;

  constructor(
    at: number[],
    readonly tab_id: string | undefined,
  ) {
    this.#path = [at];
  }

  moveTo(at: number[]): void {
    if (String(at) !== String(this.#path.at(-1))) this.#path.push(at);
  }

  wait(ms: number): void {
    this.#heldMs = Math.min(this.#heldMs + ms, LONGEST_HOLD_MS);
  }

  releaseAt(at: number[]): Command {
    this.moveTo(at);
    if (this.#path.length > 1) return { action: 'drag', path: this.#path };
    return { action: 'click', at, hold_ms: this.#heldMs || undefined };
  }
}
