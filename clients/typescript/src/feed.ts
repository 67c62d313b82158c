// Follows a tenant's feed, and gives each event a place to go on from.

import type { Feed, FeedEvent } from './openapi.js';
import { pause, type Transport } from './transport.js';
import type { Abortable } from './types.js';

export interface ResumableEvent extends FeedEvent {
  /**
   * Store it once this event is dealt with. `events(cursor)` then loses no later one.
   *
   * The service has one cursor for each reply, so after a stop in the middle of a reply, its earlier events come
   * again. Tell them by their `id`, or ask for `limit: 1`.
   */
  cursor: string | undefined;
}

export interface FeedOptions extends Abortable {
  /** The length of one poll; 30,000 by default. With 0, the iterator ends once it has caught up. */
  wait_ms?: number;
  limit?: number;
}

const EMPTY_FEED_PAUSE_MS = 250;

export async function* follow(
  transport: Transport,
  cursor: string | undefined,
  { wait_ms = 30_000, limit, signal }: FeedOptions,
): AsyncGenerator<ResumableEvent, void> {
  for (;;) {
    const query = { cursor, wait_ms, limit };
    const { events, next_cursor } = await transport.json<Feed>('GET', '/v1/events', undefined, { query, signal });
    for (const event of events) yield { ...event, cursor: event === events.at(-1) ? next_cursor : cursor };
    cursor = next_cursor;
    if (events.length > 0) continue;
    if (wait_ms === 0) return;
    // A node that is shutting down does not wait.
    await pause(EMPTY_FEED_PAUSE_MS, signal);
  }
}
