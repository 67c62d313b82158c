// Keys and values of IndexedDB in JSON, as Playwright's storage state writes them.

/** The service's parser refuses deep JSON, and one such record would make a whole checkpoint unreadable. */
const MAX_VALUE_DEPTH = 60;
/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
/** @type {[string, unknown][]} */
const SPECIAL_VALUES = [
  ['undefined', undefined],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
];

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** @param {string} base64 */
const fromBase64 = base64 => Uint8Array.from(atob(base64), character => character.charCodeAt(0)).buffer;

/**
 * Throws for what the format cannot hold, such as a `Blob` or a `CryptoKey`.
 * @param {'key' | 'value'} name
 * @param {unknown} whole
 * @returns {object} With a plain value under `name`, or any other under `name` and `Encoded`.
 */
export function encodeField(name, whole) {
  let isPlain = true;
  /** @type {Map<unknown, number>} */
  const visited = new Map();
  /** @type {(value: any, depth: number) => unknown} */
  const encode = (value, depth) => {
    if (depth > MAX_VALUE_DEPTH) throw new RangeError('too deep');
    const special = SPECIAL_VALUES.find(([, known]) => Object.is(known, value));
    if (special) isPlain &&= value === null;
    if (special) return { v: special[0] };
    if (typeof value !== 'object' && typeof value !== 'bigint') return value;
    const inner = (/** @type {unknown} */ member) => encode(member, depth + 1);
    const isContainer = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    isPlain &&= isContainer && !visited.has(value);
    if (visited.has(value)) return { ref: visited.get(value) };
    if (isContainer || value instanceof Map || value instanceof Set) visited.set(value, visited.size + 1);
    if (Array.isArray(value)) return ['a', ...Array.from(value, inner)];
    if (isContainer) return ['o', ...Object.entries(value).flatMap(([key, member]) => [key, inner(member)])];
    if (value instanceof Map) return ['m', ...[...value].flatMap(entry => entry.map(inner))];
    if (value instanceof Set) return ['s', ...Array.from(value, inner)];
    if (typeof value === 'bigint') return { bi: `${value}` };
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? '' } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
    const kind = Object.keys(TYPED_ARRAYS).find(key => value instanceof TYPED_ARRAYS[key]);
    if (!kind) throw new TypeError('no JSON form');
    return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
  };
  const encoded = encode(whole, 0);
  return isPlain ? { [name]: whole } : { [`${name}Encoded`]: encoded };
}

/**
 * Also reads the `{a, id}` and `{o, id}` of earlier releases of Playwright.
 * @param {'key' | 'value'} name
 * @param {Record<string, unknown>} record
 * @returns {any}
 */
export function decodeField(name, record) {
  /** @type {Map<number, unknown>} */
  const made = new Map();
  /** @type {(tag: string, members: any[], id?: number) => unknown} */
  const container = (tag, members, id = made.size + 1) => {
    /** @type {any} */
    const result = { a: [], o: {}, m: new Map(), s: new Set() }[tag];
    made.set(id, result);
    for (let at = 0; at < members.length; at++) {
      if (tag === 'a') result.push(decode(members[at]));
      else if (tag === 's') result.add(decode(members[at]));
      else if (tag === 'm') result.set(decode(members[at]), decode(members[++at]));
      else
        Object.defineProperty(result, members[at], {
          value: decode(members[++at]),
          enumerable: true,
          configurable: true,
        });
    }
    return result;
  };
  /** @type {(value: any) => unknown} */
  const decode = value => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return container(value[0], value.slice(1));
    if ('a' in value) return container('a', value.a, value.id);
    if ('o' in value)
      return container(
        'o',
        value.o.flatMap((/** @type {any} */ { k, v }) => [k, v]),
        value.id,
      );
    if ('ref' in value) return made.get(value.ref);
    if ('v' in value) return new Map(SPECIAL_VALUES).get(value.v);
    if ('bi' in value) return BigInt(value.bi);
    if ('d' in value) return new Date(value.d ?? NaN);
    if ('r' in value) return new RegExp(value.r.p, value.r.f);
    if ('e' in value) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
    if ('ab' in value) return fromBase64(value.ab.b);
    if ('ta' in value) return new TYPED_ARRAYS[value.ta.k](fromBase64(value.ta.b));
    return value.u;
  };
  return name in record ? record[name] : decode(record[`${name}Encoded`]);
}
