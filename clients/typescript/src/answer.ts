// An HTTP reply that has been read to its end.

import { TabyardError, ownProblem } from './error.js';
import type { Effect, ErrorCode, Problem } from './openapi.js';

/** A problem that came as text for a model. `rest` is what follows its first lines, such as candidates or the page. */
export type TextProblem = Problem & { rest?: string };

const PROBLEM_AS_TEXT = /^error: (\w+)\ndetail: (.*?)\neffect: (none|started)(.*)$/s;

export class Answer {
  constructor(
    readonly status: number,
    readonly headers: Headers,
    readonly bytes: Uint8Array,
  ) {}

  get text(): string {
    return new TextDecoder().decode(this.bytes);
  }

  json<Reply>(): Reply {
    const value = objectIn(this.text);
    if (value) return value as Reply;
    const detail = 'The reply is not JSON. Check the url, and any proxy.';
    throw new TabyardError(ownProblem('invalid_response', detail, 'started', this.status));
  }

  /** Undefined if something other than tabyard answered. */
  problem(): TextProblem | undefined {
    const [, code, detail, effect, rest] = PROBLEM_AS_TEXT.exec(this.text) ?? [];
    if (code) return { ...ownProblem(code as ErrorCode, detail ?? '', effect as Effect, this.status), rest };
    const value = objectIn(this.text);
    return value && 'error' in value && 'effect' in value ? (value as Problem) : undefined;
  }

  get retryAfterMs(): number | undefined {
    const value = this.headers.get('retry-after') ?? '';
    const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
    return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
  }
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
