// Serves the steps of WebAssembly spec tests on Node's engine.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { makeTable64, TYPE_CODES, wrapWithBitPatterns } from "./bits.mjs";

/**
 * @typedef {{type: string, value: string | string[]}} Value
 * @typedef {{op: string, step: number, proposals: string[], file: string, text: boolean, instance: number,
 *   as: string, name: string, args: Value[], types: string[]}} Request
 */

/** @type {Map<number, WebAssembly.Exports>} */
const instances = new Map();
/** @type {Map<string, WebAssembly.ModuleImports | undefined>} */
const registered = new Map();

/** @param {string[]} proposals */
function beginScript(proposals) {
  // The engine under test can be any Node release. Before Node 24, memory64 requires a flag.
  if (parseInt(process.versions.node) < 24)
    setFlagsFromString(`--${proposals.includes("memory64") ? "" : "no-"}experimental-wasm-memory64`);
  const printSuffixes = ["", "_i32", "_i64", "_f32", "_f64", "_i32_f32", "_f64_f64"];
  /** @type {WebAssembly.ExportValue | undefined} */
  let table64;
  instances.clear();
  registered.clear();
  registered.set("spectest", {
    ...Object.fromEntries(printSuffixes.map((suffix) => [`print${suffix}`, () => {}])),
    global_i32: new WebAssembly.Global({ value: "i32" }, 666),
    global_i64: new WebAssembly.Global({ value: "i64" }, 666n),
    global_f32: new WebAssembly.Global({ value: "f32" }, 666.6),
    global_f64: new WebAssembly.Global({ value: "f64" }, 666.6),
    table: new WebAssembly.Table({ element: "anyfunc", initial: 10, maximum: 20 }),
    memory: new WebAssembly.Memory({ initial: 1, maximum: 2 }),
    shared_memory: new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true }),
    // Created on first use, because older releases do not support it.
    get table64() {
      return (table64 ??= makeTable64());
    },
  });
}

/** @param {Request} request */
function loadModule({ op, step, file, text }) {
  if (text) return { unsupported: "Node does not support text modules", phase: "input" };
  const module = new WebAssembly.Module(readFileSync(file));
  // An unknown module has no exports, so importing from it throws a LinkError.
  const imports = new Proxy({}, { get: (_, name) => registered.get(String(name)) ?? Object.create(null) });
  if (op === "instantiate") instances.set(step, new WebAssembly.Instance(module, imports).exports);
  return { values: [] };
}

/**
 * Converts an argument to its JavaScript values. A host reference is represented by its identifier string.
 * @param {Value} argument
 * @returns {unknown[]}
 */
function decodeArgument({ type, value }) {
  if (Array.isArray(value)) return value.map(BigInt);
  if (type.endsWith("ref")) return [value === "null" ? null : value];
  return [type.endsWith("64") ? BigInt(value) : Number(value)];
}

/** @type {(type: string, results: any[]) => Value} Removes the JavaScript values of one result from `results`. */
function takeResult(type, results) {
  if (type === "v128") return { type, value: results.splice(0, 2).map((half) => String(BigInt.asUintN(64, half))) };
  const result = results.shift();
  if (type.endsWith("ref")) return { type, value: typeof result === "function" ? "0" : String(result) };
  return { type, value: String(BigInt.asUintN(Number(type.slice(1)), BigInt(result))) };
}

/** @param {Request} request */
function runAction({ instance, name, args, types }) {
  const params = args.map(({ type }) => type);
  const unsupportedType = [...params, ...types].find((type) => !(type in TYPE_CODES));
  if (unsupportedType) return { unsupported: `${unsupportedType} cannot be passed to JavaScript`, phase: "input" };
  const target = instances.get(instance)?.[name];
  if (!target) return { error: instances.has(instance) ? "no such export" : "no instance", phase: "export" };
  const returned = wrapWithBitPatterns(target, params, types)(...args.flatMap(decodeArgument));
  const results = Array.isArray(returned) ? returned : [returned].filter((result) => result !== undefined);
  const resultCount = types.length + types.filter((type) => type === "v128").length;
  if (results.length !== resultCount) return { error: "unexpected result count", phase: "export" };
  return { values: types.map((type) => takeResult(type, results)) };
}

/** @param {unknown} error */
function getErrorPhase(error) {
  if (error instanceof WebAssembly.CompileError) return "compile";
  if (error instanceof WebAssembly.LinkError) return "link";
  if (error instanceof WebAssembly.RuntimeError) return "trap";
  if (error instanceof RangeError && error.message.includes("call stack")) return "exhaustion";
  return error instanceof Reflect.get(WebAssembly, "Exception") ? "exception" : undefined;
}

/** @param {Request} request */
function handleRequest(request) {
  try {
    if (request.op === "compile" || request.op === "instantiate") return loadModule(request);
    if (request.op === "invoke" || request.op === "get") return runAction(request);
    if (request.op === "register") registered.set(request.as, instances.get(request.instance));
    else beginScript(request.proposals);
    return { values: [] };
  } catch (error) {
    const phase = getErrorPhase(error);
    return phase ? { error: String(error), phase } : { crash: String(error) };
  }
}

console.log(JSON.stringify({ protocol: 1, version: process.version }));
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, input } = JSON.parse(line);
  console.log(JSON.stringify({ id, ...handleRequest(input) }));
});
