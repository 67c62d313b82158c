// The one error that a call throws.

import type { ActReply, Candidate, CommandResult, Effect, ErrorCode, FreshPage, Problem, Write } from './openapi.js';

/** A call failed. Branch on `code`, and read `effect` before acting again. */
export class TabyardError extends Error {
  override readonly name = 'TabyardError';
  /** All that the service said, such as `observed_url` or `required_scope`. */
  readonly problem: Problem;
  readonly code: ErrorCode;
  readonly detail: string;
  /** With "none" the page was certainly not touched. With "started" the action may have happened. */
  readonly effect: Effect;
  /** The HTTP status: 200 for a batch with a failed command, and 0 if no reply came. */
  readonly status: number;
  readonly retry_after_s: number | undefined;
  readonly page: FreshPage | undefined;
  readonly candidates: Candidate[];
  readonly results: CommandResult[];
  readonly writes: Write[];

  constructor(problem: Problem, options?: { cause?: unknown }) {
    super(`${problem.error}: ${problem.detail} (effect: ${problem.effect})`, options);
    this.problem = problem;
    this.code = problem.error;
    this.detail = problem.detail;
    this.effect = problem.effect;
    this.status = problem.status;
    this.retry_after_s = problem.retry_after_s ?? undefined;
    this.page = problem.page ?? undefined;
    this.candidates = problem.candidates ?? [];
    this.results = problem.results ?? [];
    this.writes = problem.writes ?? [];
  }
}

/** A problem for a failure that the service did not put as one. */
export function ownProblem(error: ErrorCode, detail: string, effect: Effect, status = 0): Problem {
  return { type: 'about:blank', title: error, success: false, status, error, detail, effect };
}

/** Its effect is the whole batch's, since the commands before the failed one have happened. */
export function batchError({ results, ...page }: ActReply): TabyardError {
  const effect = results.length > 0 && results.every(result => result.effect === 'none') ? 'none' : 'started';
  const index = results.findIndex(result => !result.success);
  const failed = results[index];
  const detail = failed
    ? `commands[${index}] (${failed.action}): ${failed.detail}`
    : 'The batch did not run to its end.';
  const { candidates, writes, value } = failed ?? {};
  const problem = ownProblem(failed?.error ?? 'stopped', detail, effect, 200);
  return new TabyardError({ ...problem, results, page, candidates, writes, value });
}
