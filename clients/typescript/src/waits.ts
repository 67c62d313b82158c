// How long a call asks the service to wait. Its deadline is later by that much.

const WAITS = ['timeout_ms', 'settle_ms', 'wait_ms', 'ms', 'hold_ms'];
const COMMAND_DEFAULTS = { timeout_ms: 10_000, settle_ms: 2000 };
const LONGEST_WAIT_MS = 300_000;
/** After this, the service begins no further command. */
const LONGEST_BATCH_MS = 300_000;

type Fields = Record<string, unknown>;

/** `call` is a body or a query. It may be a model's, with anything in any field. */
export function ownWaitMs(call: unknown): number {
  const fields = fieldsOf(call);
  const commands = unquoted(fields.commands);
  if (!Array.isArray(commands)) return totalMs(fields);
  const inherited = totalMs({ ...COMMAND_DEFAULTS, ...fields });
  const each = commands.map(command => inherited + totalMs(fieldsOf(command)));
  const longest = each.reduce((most, ms) => Math.max(most, ms), 0);
  return totalMs(fields) + Math.min(sum(each), LONGEST_BATCH_MS + longest);
}

function totalMs(fields: Fields): number {
  const waits = WAITS.map(name => unquoted(fields[name]));
  return sum(waits.map(ms => (typeof ms === 'number' && ms > 0 ? Math.min(ms, LONGEST_WAIT_MS) : 0)));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function fieldsOf(value: unknown): Fields {
  return Object(unquoted(value)) as Fields;
}

function unquoted(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
