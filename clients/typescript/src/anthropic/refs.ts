// The model knows elements as [ref_7], and the service as [el_7]. A page must be able to write neither.

import { ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';

/** A pattern for a JSON string, which is how the service quotes a page. */
export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ID_OUTSIDE_QUOTES = new RegExp(String.raw`${QUOTED}|\bel_(\d+)`, 'g');

export function idOf(ref: unknown): string {
  const [, number] = (typeof ref === 'string' && /^\[?(?:ref|el)_(\d+)\]?$/.exec(ref.trim())) || [];
  if (!number) throw new ToolError('A ref is like "ref_7". Get one from read_page or find.');
  return `el_${number}`;
}

/** For a snapshot, in which the service has escaped every `[el_` that is the page's. */
export function fromSnapshot(snapshot: string): string {
  return snapshot.replace(/(\[ *ref)_/gi, '$1\\_').replace(/\[el_(\d+)\]/g, '[ref_$1]');
}

/** For text that is all the page's. */
export function fromPage(text: string): string {
  return text.replace(/(\[ *(?:ref|el))_/gi, '$1\\_');
}

/** For the service's own sentences, which name ids and quote the page. */
export function fromService(text: string): string {
  return fromPage(text).replace(ID_OUTSIDE_QUOTES, (quoted, number?: string) => (number ? `ref_${number}` : quoted));
}

/** A backslash would spoil an address. */
export function fromUrl(url: string): string {
  return url.replace(/\[(?=(?:ref|el)_)/gi, '%5B');
}
