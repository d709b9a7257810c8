// Serves the release of Buf's CEL whose package.json is the first argument.
import { createRequire } from "node:module";
import process from "node:process";
import { serveRequests, toNanoseconds } from "./serve.mjs";

const requireFromPackage = createRequire(process.argv[2]);
const cel = requireFromPackage("@bufbuild/cel");
const { version } = requireFromPackage("./package.json");

/** @type {(message: any) => import("./serve.mjs").UnwrappedValue} */
function unwrapMessage(message) {
  if (message?.$typeName === "google.protobuf.Timestamp") return { timestamp: toNanoseconds(message) };
  if (message?.$typeName === "google.protobuf.Duration") return { duration: toNanoseconds(message) };
  return {};
}

/** @type {import("./serve.mjs").Engine} */
const functionApiEngine = {
  version,
  supportsContainer: true,
  parse: cel.parse,
  evaluate(expr, bindings, namespace) {
    const result = cel.run(expr, bindings, { namespace });
    if (cel.isCelError(result)) throw result;
    return result;
  },
  makeUint: cel.celUint,
  unwrapValue(value) {
    if (cel.isCelUint(value)) return { uint: value.value };
    if (cel.isCelType(value)) return { type: value.name };
    if (cel.isCelList(value)) return { list: value };
    return cel.isCelMap(value) ? { map: value } : unwrapMessage(value.message);
  },
};

/** @param {string} [namespace] */
const createEnv = (namespace = "") =>
  cel.createEnv(namespace, requireFromPackage("@bufbuild/protobuf").createRegistry());

/** @type {import("./serve.mjs").Engine} Early releases have a class-based API without `run`. */
const classApiEngine = {
  version,
  supportsContainer: true,
  parse: (expr) => createEnv().parse(expr),
  evaluate(expr, bindings, namespace) {
    const env = createEnv(namespace);
    for (const [name, value] of Object.entries(bindings)) env.set(name, value);
    const result = env.run(expr);
    if (result instanceof cel.CelError) throw result;
    return result;
  },
  makeUint: (value) => new cel.CelUint(value),
  unwrapValue(value) {
    if (value instanceof cel.CelUint) return { uint: value.value };
    if (value instanceof cel.CelType) return { type: value.name };
    if (value instanceof cel.CelList) return { list: value.getItems() };
    if (!(value instanceof cel.CelMap)) return unwrapMessage(value);
    const { adapter } = value;
    return { map: Array.from(value.value, ([key, item]) => [adapter.toCel(key), adapter.toCel(item)]) };
  },
};

await serveRequests(cel.run ? functionApiEngine : classApiEngine);
