// A JavaScript number does not preserve the payload of a NaN, and a v128 has no JavaScript value. Both are therefore
// passed as integers, and a small generated module converts them in WebAssembly. This file runs on the Node release
// under test, such as Node 18.

/** @type {Record<string, number>} */
export const TYPE_CODES = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b, funcref: 0x70, externref: 0x6f };

const [CALL, LOCAL_GET, LOCAL_SET, GLOBAL_GET, END] = [0x10, 0x20, 0x21, 0x23, 0x0b];
const [SIMD, I64X2_SPLAT, I64X2_EXTRACT_LANE, I64X2_REPLACE_LANE] = [0xfd, 0x12, 0x1d, 0x1e];

/**
 * For each type, the integers that represent it. `decode` follows the load of the integer and builds the value, and
 * `encode` follows a load of the value and extracts the integer.
 * @typedef {{type: string, decode: number[], encode: number[]}} Part
 * @type {Record<string, Part[] | undefined>}
 */
const INTEGER_PARTS = {
  f32: [{ type: "i32", decode: [0xbe], encode: [0xbc] }],
  f64: [{ type: "i64", decode: [0xbf], encode: [0xbd] }],
  v128: [
    { type: "i64", decode: [SIMD, I64X2_SPLAT], encode: [SIMD, I64X2_EXTRACT_LANE, 0] },
    { type: "i64", decode: [SIMD, I64X2_REPLACE_LANE, 1], encode: [SIMD, I64X2_EXTRACT_LANE, 1] },
  ],
};

/** @type {(number: number) => number[]} */
const encodeLeb128 = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...encodeLeb128(number >> 7)]);
/** @type {(items: (number | number[])[]) => number[]} */
const encodeVector = (items) => [...encodeLeb128(items.length), ...items.flat()];
/** @type {(id: number, items: number[][]) => number[]} */
const encodeSection = (id, items) => [id, ...encodeVector(encodeVector(items))];
/** @type {(params: string[], results: string[]) => number[]} */
const encodeSignature = (params, results) => [
  0x60,
  ...[params, results].flatMap((types) => encodeVector(types.map((type) => TYPE_CODES[type]))),
];
/** @type {(type: string) => Part[]} */
const getParts = (type) => INTEGER_PARTS[type] ?? [{ type, decode: [], encode: [] }];
/** @type {(types: string[]) => string[]} */
const toIntegerTypes = (types) => types.flatMap(getParts).map(({ type }) => type);

/**
 * Instantiates the module that consists of `sections`, and returns its export with the empty name.
 * @param {number[][]} sections
 * @param {WebAssembly.Imports} [imports]
 */
function instantiateSections(sections, imports) {
  const bytes = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections.flat()]);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports[""];
}

/** Returns a funcref table of 10 to 20 elements with 64-bit indexes. Its JavaScript API varies between releases. */
export const makeTable64 = () =>
  instantiateSections([encodeSection(4, [[TYPE_CODES.funcref, 5, 10, 20]]), encodeSection(7, [[0, 1, 0]])]);

/**
 * Generates a module that imports `target` under the empty name, and returns its wrapper function.
 * @param {WebAssembly.ExportValue} target
 * @param {number[]} importDescriptor the encoded kind and type of `target`
 * @param {number[]} instructions the code that calls or reads `target`
 * @param {string[]} params
 * @param {string[]} results
 */
function makeWrapper(target, importDescriptor, instructions, params, results) {
  const resultLocals = results.map((_, i) => encodeLeb128(toIntegerTypes(params).length + i));
  const body = [
    ...encodeVector(results.map((type) => [1, TYPE_CODES[type]])),
    ...params.flatMap(getParts).flatMap(({ decode }, i) => [LOCAL_GET, ...encodeLeb128(i), ...decode]),
    ...instructions,
    ...[...resultLocals].reverse().flatMap((local) => [LOCAL_SET, ...local]),
    ...results.flatMap((type, i) => getParts(type).flatMap(({ encode }) => [LOCAL_GET, ...resultLocals[i], ...encode])),
    END,
  ];
  const sections = [
    encodeSection(1, [
      encodeSignature(params, results),
      encodeSignature(toIntegerTypes(params), toIntegerTypes(results)),
    ]),
    encodeSection(2, [[0, 0, ...importDescriptor]]),
    encodeSection(3, [[1]]),
    encodeSection(7, [[0, 0, typeof target === "function" ? 1 : 0]]),
    encodeSection(10, [encodeVector(body)]),
  ];
  return /** @type {Function} */ (instantiateSections(sections, { "": { "": target } }));
}

/** @type {WeakMap<object, Function>} */
const wrappers = new WeakMap();

/**
 * Returns a function that calls or reads `target`, an exported function or global, with floats as bit patterns
 * and each v128 as its low and high 64 bits.
 * @param {WebAssembly.ExportValue} target
 * @param {string[]} params
 * @param {string[]} results
 * @returns {Function}
 */
export function wrapWithBitPatterns(target, params, results) {
  const needsWrapper = [...params, ...results].some((type) => INTEGER_PARTS[type]);
  if (typeof target === "function") {
    if (!needsWrapper) return target;
    const wrapper = wrappers.get(target) ?? makeWrapper(target, [0, 0], [CALL, 0], params, results);
    wrappers.set(target, wrapper);
    return wrapper;
  }
  if (!needsWrapper) return () => target.valueOf();
  /** @param {number} mutable */
  const makeReader = (mutable) =>
    makeWrapper(target, [3, TYPE_CODES[results[0]], mutable], [GLOBAL_GET, 0], [], results);
  // An import must declare whether the global is mutable, which the JavaScript API does not expose.
  try {
    return makeReader(0);
  } catch {
    return makeReader(1);
  }
}
