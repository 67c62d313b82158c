// A member's input as fields of a command. The SDK passes on what the model wrote, unchecked.

import { ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type * as sdk from '@anthropic-ai/sdk/resources/beta';
import type { Command, Modifier } from '../openapi.js';
import { idOf } from './refs.js';

const MAX_SECONDS = 30;
const MAX_REPEATS = 100;
const PIXELS_A_NOTCH = 100;
const MODIFIERS: [Modifier, RegExp][] = [
  ['Alt', /^(alt|option)(_[lr])?$/i],
  ['Control', /^(ctrl|control)(_[lr])?$/i],
  ['Meta', /^(meta|cmd|command|super|win)(_[lr])?$/i],
  ['Shift', /^shift(_[lr])?$/i],
];
const DIRECTIONS = new Map<string, [number, number]>([
  ['up', [0, -1]],
  ['down', [0, 1]],
  ['left', [-1, 0]],
  ['right', [1, 0]],
]);

export function pointOf(target: sdk.BetaBrowserCoordinateTarget | undefined): number[] {
  if (typeof target?.x === 'number' && typeof target.y === 'number') return [target.x, target.y];
  throw new ToolError('Give a coordinate target, with x and y.');
}

export function placeOf(target: sdk.BetaBrowserClickTarget | undefined): Pick<Command, 'ref' | 'at'> {
  return target?.type === 'ref' ? { ref: idOf(target.ref) } : { at: pointOf(target) };
}

export function textOf(value: unknown, field: string): string {
  if (typeof value !== 'string' || value === '') throw new ToolError(`${field} must be a text that is not empty.`);
  return value;
}

export function numberOf(value: unknown, field: string, least: number, most: number): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  throw new ToolError(`${field} must be a number from ${least} to ${most}.`);
}

export function millisecondsOf(duration: unknown): number {
  return Math.round(numberOf(duration, 'duration', 0, MAX_SECONDS) * 1000);
}

export function click({ target, modifiers }: sdk.BetaBrowserLeftClickInput, more?: Partial<Command>): Command {
  const held = (modifiers || undefined)?.split('+').map(name => {
    const [modifier] = MODIFIERS.find(([, names]) => names.test(name.trim())) ?? [];
    if (!modifier) throw new ToolError('The modifiers are ctrl, shift, alt and cmd, joined with "+".');
    return modifier;
  });
  return { action: 'click', ...placeOf(target), modifiers: held, ...more };
}

export function scroll({ target, scroll_direction, scroll_amount }: sdk.BetaBrowserScrollInput): Command {
  const direction = DIRECTIONS.get(scroll_direction);
  if (!direction) throw new ToolError('scroll_direction is up, down, left or right.');
  const pixels = numberOf(scroll_amount ?? 3, 'scroll_amount', 1, 10) * PIXELS_A_NOTCH;
  return { action: 'scroll', at: pointOf(target), x: direction[0] * pixels, y: direction[1] * pixels };
}

export function keypresses({ text, repeat }: sdk.BetaBrowserKeyInput): Command[] {
  const keys = textOf(text, 'text').match(/\S+/g) ?? [text];
  const length = numberOf(repeat ?? 1, 'repeat', 1, MAX_REPEATS);
  return Array.from({ length }).flatMap(() => keys.map((key): Command => ({ action: 'keypress', key })));
}

/** `fill` also chooses a select's option, and moves a slider. */
export function formInput({ target, value }: sdk.BetaBrowserFormInputInput): Command {
  const ref = idOf(target?.ref);
  if (typeof value === 'boolean') return { action: 'check', ref, checked: value };
  if (typeof value === 'string' || typeof value === 'number') return { action: 'fill', ref, value: String(value) };
  throw new ToolError('value must be a text, a number, true or false.');
}
