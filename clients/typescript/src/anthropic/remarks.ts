// What a reply or an error says beside its result, in words for the model.

import type { TabyardError } from '../error.js';
import type { ActReply, Dialog, Event, Write } from '../openapi.js';

/** The fields that any reply may have. */
export type AnyReply = Partial<ActReply> & { writes?: Write[] };

export function remarksOn(reply: AnyReply): string[] {
  const results = reply.results ?? [];
  const writes = [...(reply.writes ?? []), ...results.flatMap(result => result.writes ?? [])];
  const owed = reply.pending?.length ? ` Still pending: ${JSON.stringify(reply.pending)}.` : '';
  return [
    reply.note,
    ...results.map(result => result.success && result.detail),
    ...writes.map(remarkOnWrite),
    ...(reply.events ?? []).map(remarkOnEvent),
    reply.dialog ? remarkOnDialog(reply.dialog) : reply.settled === false && `The page has not settled.${owed}`,
  ].filter((remark): remark is string => Boolean(remark));
}

export function remarkOnDialog({ type, message }: Dialog): string {
  const typing = type === 'prompt' ? 'Type the answer first, if any. ' : '';
  return `A ${type} dialog is open: ${JSON.stringify(message)}. ${typing}The key Enter accepts it, and Escape dismisses it.`;
}

export function failureText({ code, detail, effect }: TabyardError): string {
  // The service's own advice names its tools, which this model does not have.
  if (code === 'no_active_tab') return 'No tab is open. Open one with new_tab.';
  if (code === 'dialog_open' && effect === 'none') return 'Nothing was done, since a dialog is open.';
  const refs = code === 'stale_ref' ? ' Get current refs from read_page or find.' : '';
  const touched =
    effect === 'started' ? ' The page may have got some or all of the input, so look before repeating it.' : '';
  return `${code}: ${detail.replace(/^commands\[0\](?: \(\w+\))?: /, '')}${refs}${touched}`;
}

function remarkOnWrite({ method, url, status, error, approval_id }: Write): string | undefined {
  const request = `The request ${method} ${JSON.stringify(url)}`;
  if (error === 'write_blocked') return `${request} was not sent: this session may not make that change.`;
  if (error || (status ?? 0) >= 400) {
    return `${request} failed${status ? ` with HTTP ${status}` : ''}${error ? `: ${JSON.stringify(error)}` : ''}.`;
  }
  if (status) return undefined;
  return approval_id ? `${request} is held until a person approves it.` : `${request} has no answer yet.`;
}

/** As JSON, so that an event of a later release is told too, and the page's words stay in quotes. */
function remarkOnEvent({ type, ...fields }: Event): string | undefined {
  // The browser's state tells of it.
  if (type === 'tab_opened') return undefined;
  return `Event ${type}: ${JSON.stringify(fields)}`;
}
