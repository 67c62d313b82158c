// A snapshot as lines that know their parents and their elements.

import { QUOTED } from './refs.js';

export interface Element {
  /** As in the snapshot, with its id and states. */
  text: string;
  role: string;
  name: string;
  states: string;
}

export interface Line {
  text: string;
  /** From 1. */
  depth: number;
  parent: Line | undefined;
  elements: Element[];
}

// The service escapes page text that would pass for a state after an element.
const FLAG =
  'checked|selected|expanded|collapsed|pressed|current|disabled|required|invalid|readonly|focused|multiple|' +
  'draggable|scrollable|multiline|active|highlighted|unseen|busy|painted';
const STATE = String.raw` (?:[a-z]+=(?:${QUOTED}|[\w,/~?.-]*\w|\?)|(?:${FLAG})\b)`;
const ELEMENT = new RegExp(String.raw`\[el_\d+\] ([\w-]+)(?: (${QUOTED}))?((?:${STATE})*)`, 'g');
/** Other indentation is the page's own, as in code. */
const HAS_CHILDREN = /^ *(?:\[el_|- |\w+\. |unseen:)/;

export function outline(snapshot: string): Line[] {
  const open: Line[] = [];
  return snapshot.split('\n').map(text => {
    while (open.length > 0 && indentOf(open.at(-1)!.text) >= indentOf(text)) open.pop();
    const elements = [...text.matchAll(ELEMENT)].map(([whole, role = '', name = '""', states = '']) => {
      return { text: whole, role, name: name.slice(1, -1), states };
    });
    const line = { text, depth: open.length + 1, parent: open.at(-1), elements };
    if (HAS_CHILDREN.test(text)) open.push(line);
    return line;
  });
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** Never cuts a character in two, which the API would refuse. */
export function shortened(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars).replace(/[\ud800-\udbff]$/, '')}…`;
}
