// Serves the release of cel-js whose package.json is the first argument.
import { createRequire } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { serveRequests, toNanoseconds } from "./serve.mjs";

const requireFromPackage = createRequire(process.argv[2]);
const cel = await import(pathToFileURL(requireFromPackage.resolve("@marcbachmann/cel-js/evaluator")).href);
// The package does not export the class of CEL type values.
const Type = cel.evaluate("int", {}).constructor;

/** @type {{name: string}[] | undefined} Early releases do not list their functions. */
const functions = cel.Environment && new cel.Environment().getDefinitions?.().functions;

/**
 * Recent releases report an undefined function as a missing overload, so this appends the actual cause.
 * @type {import("./serve.mjs").Engine["evaluate"]}
 */
function evaluate(expr, bindings) {
  try {
    return cel.evaluate(expr, bindings);
  } catch (error) {
    if (!(error instanceof Error) || !functions) throw error;
    const name = /^found no matching overload for '[^(]*?(\w+)\(/.exec(error.message)?.[1];
    if (name && !functions.some((entry) => entry.name === name)) error.message += `\nunbound function: ${name}`;
    throw error;
  }
}

await serveRequests({
  version: requireFromPackage("./package.json").version,
  supportsContainer: false,
  parse: cel.parse,
  evaluate,
  makeUint: (value) => new cel.UnsignedInt(value),
  unwrapValue(value) {
    if (value instanceof cel.UnsignedInt) return { uint: value.value };
    if (value instanceof Type) return { type: value.name };
    if (value instanceof cel.Duration) return { duration: toNanoseconds(value) };
    if (value instanceof Date) return { timestamp: BigInt(value.getTime()) * 1_000_000n };
    if (Array.isArray(value)) return { list: value };
    if (value instanceof Map) return { map: value };
    const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
    return isPlain ? { map: Object.entries(value) } : {};
  },
});
