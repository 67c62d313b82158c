import assert from 'node:assert/strict';
import { TabyardError } from '../../src/index.js';

export async function errorOf(call: Promise<unknown>): Promise<TabyardError> {
  const error = await call.then(
    () => 'The call succeeded.',
    (error: unknown) => error,
  );
  assert.ok(error instanceof TabyardError, String(error));
  return error;
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

export function sizeOfPng(bytes: Uint8Array | undefined): number[] {
  const png = Buffer.from(bytes ?? []);
  assert.equal(png.toString('latin1', 1, 4), 'PNG');
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}
