// Shared by the workers of CEL engines: the worker protocol, and a JSON encoding that preserves CEL types.
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import { inspect } from "node:util";

/**
 * @typedef {object} UnwrappedValue The content of an instance of an engine's value class. At most one property is set.
 * @property {bigint} [uint]
 * @property {string} [type]
 * @property {bigint} [timestamp] nanoseconds since 1970
 * @property {bigint} [duration] nanoseconds
 * @property {Iterable<unknown>} [list]
 * @property {Iterable<[unknown, unknown]>} [map]
 *
 * @typedef {object} Engine
 * @property {string} version
 * @property {boolean} supportsContainer
 * @property {(expr: string) => unknown} parse throws if `expr` is malformed
 * @property {(expr: string, bindings: Record<string, unknown>, container?: string) => unknown} evaluate
 * @property {(value: bigint) => unknown} makeUint
 * @property {(value: any) => UnwrappedValue} unwrapValue
 */

/** @param {{seconds: bigint | number, nanos: number}} time */
export const toNanoseconds = (time) => BigInt(time.seconds) * 1_000_000_000n + BigInt(time.nanos);

/** @type {(engine: Engine, value: unknown) => any} */
function encodeValue(engine, value) {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "bigint") return { int: String(value) };
  if (Object.is(value, -0)) return { double: "-0" };
  if (typeof value === "number") return { double: Math.abs(value) < 1e16 ? value : value.toExponential() };
  if (value instanceof Uint8Array) return { bytes: Buffer.from(value).toString("base64") };
  const unwrapped = typeof value === "object" ? engine.unwrapValue(value) : {};
  if (unwrapped.list) return Array.from(unwrapped.list, (item) => encodeValue(engine, item));
  if (unwrapped.map) {
    const entries = Array.from(unwrapped.map, ([key, item]) => [encodeKey(engine, key), encodeValue(engine, item)]);
    return { map: Object.fromEntries(entries) };
  }
  const [type, content] = Object.entries(unwrapped)[0] ?? ["other", inspect(value)];
  return { [type]: String(content) };
}

/** @type {(engine: Engine, key: unknown) => string} */
function encodeKey(engine, key) {
  if (typeof key === "string") return `string:${key}`;
  if (typeof key === "boolean") return `bool:${key}`;
  return Object.entries(encodeValue(engine, key))[0].join(":");
}

/** @type {(engine: Engine, value: any) => unknown} */
function decodeValue(engine, value) {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (Array.isArray(value)) return value.map((item) => decodeValue(engine, item));
  if (typeof value.int === "string") return BigInt(value.int);
  if (typeof value.uint === "string") return engine.makeUint(BigInt(value.uint));
  if (value.double !== undefined) return Number(value.double);
  if (value.bytes !== undefined) return new Uint8Array(Buffer.from(value.bytes, "base64"));
  if (value.map === undefined) {
    throw new Error(`cannot bind ${JSON.stringify(value)}: specify its type, as in {int: "1"} or {double: 1}`);
  }
  const entries = Object.entries(value.map);
  return new Map(entries.map(([key, item]) => [decodeKey(engine, key), decodeValue(engine, item)]));
}

/** @type {(engine: Engine, key: string) => unknown} */
function decodeKey(engine, key) {
  const [type, text] = key.split(/:(.*)/s);
  if (type === "string") return text;
  return type === "bool" ? text === "true" : decodeValue(engine, { [type]: text });
}

/** @type {(engine: Engine, input: {expr: string, bindings?: object, container?: string}) => object} */
function evaluateInput(engine, { expr, bindings, container }) {
  if (container && !engine.supportsContainer) return { unsupported: "this engine does not support containers" };
  const variables = Object.entries(bindings ?? {}).map(([name, value]) => [name, decodeValue(engine, value)]);
  let phase = "parse";
  let result;
  try {
    engine.parse(expr);
    phase = "evaluate";
    result = engine.evaluate(expr, Object.fromEntries(variables), container);
  } catch (error) {
    // These are JavaScript bugs, not CEL errors, so they are reported as a crash.
    if (error instanceof TypeError || error instanceof ReferenceError) throw error;
    return { error: /** @type {Error} */ (error).message, phase };
  }
  return { value: encodeValue(engine, result) };
}

/** @param {Engine} engine */
export async function serveRequests(engine) {
  /** @param {object} message */
  const sendMessage = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
  sendMessage({ protocol: 1, version: engine.version });
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, input } = JSON.parse(line);
    try {
      sendMessage({ id, ...evaluateInput(engine, input) });
    } catch (error) {
      sendMessage({ id, crash: String(error) });
    }
  }
}
