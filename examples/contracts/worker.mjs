// Serves cel-js as a rule engine. The argument is the library's index.js.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";

/** @typedef {Record<string, any>} Data */
/** @typedef {{rules: Data[], fields: Data}} RuleSet */

const library = pathToFileURL(process.argv[2]);
const { Environment } = await import(library.href);
const cel = new Environment({ unlistedVariablesAreDyn: true });
cel.registerFunction("fail(string): dyn", (/** @type {string} */ message) => {
  throw new Error(message);
});

/** @type {Map<string, RuleSet>} */
const sets = new Map();

/** @type {(value: any) => any} */
function toCel(value) {
  if (typeof value === "number") return BigInt(value);
  if (value === null || typeof value !== "object") return value;
  if ("$double" in value) return Number(value.$double);
  if ("$uint" in value) return cel.evaluate(`${value.$uint}u`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toCel(item)]));
}

/** @type {Record<string, (value: any) => boolean>} */
const typeChecks = {
  string: (value) => typeof value === "string",
  int32: (value) => typeof value === "bigint" && BigInt.asIntN(32, value) === value,
  int64: (value) => typeof value === "bigint",
};

/** Returns the identifiers in a syntax tree, whose nodes are lists in 4.x and objects in 8.x.
 * @type {(node: any) => string[]} */
function listIdentifiers(node) {
  const parts = node?.op ? [node.op, node.args] : node;
  if (!Array.isArray(parts)) return [];
  return parts[0] === "id" ? [parts[1]] : [...parts].flatMap(listIdentifiers);
}

/** Executes one run into `result`. Yields before each evaluation, so that runs can interleave.
 * @type {(set: RuleSet, facts: Data, result: Data) => Generator<void>} */
function* runSteps({ rules, fields }, facts, result) {
  /** @type {Data} */
  let location = { kind: "fact-name" };
  try {
    for (const name of Object.keys(facts)) {
      if (listIdentifiers(cel.parse(name).ast)[0] !== name) throw new Error(`${name} is not an identifier`);
    }
    const matched = [];
    for (const rule of rules) {
      yield;
      location = { kind: "evaluation", rule: rule.name, part: "condition" };
      const isMatch = rule.condition(facts);
      if (typeof isMatch !== "boolean") throw new Error("the condition is not a boolean");
      if (isMatch) matched.push(rule);
    }
    for (const rule of matched) {
      yield;
      location = { kind: "evaluation", rule: rule.name, part: "action" };
      result.output ??= {};
      for (const [key, value] of Object.entries(rule.action(facts))) {
        if (key in fields && !typeChecks[fields[key]](value)) throw new Error(`${key} takes only ${fields[key]}`);
        result.output[key] = value;
      }
    }
  } catch (error) {
    result.error = { ...location, message: /** @type {Error} */ (error).message };
  }
}

/** @type {Record<string, (request: Data) => Data | Promise<Data>>} */
const operations = {
  describe: () => ({ reserved: [], numbers: ["uint"] }),

  load({ set, rules, fields = {} }) {
    const reads = [];
    for (const rule of rules) {
      for (const part of ["condition", "action"]) {
        try {
          rule[part] = cel.parse(rule[part]);
        } catch (error) {
          return { error: { kind: "syntax", rule: rule.name, part, message: String(error) } };
        }
        reads.push(...listIdentifiers(rule[part].ast));
      }
    }
    rules.sort((/** @type {Data} */ a, /** @type {Data} */ b) => b.priority - a.priority);
    sets.set(set, { rules, fields });
    return { reads };
  },

  unload({ set }) {
    sets.delete(set);
    return {};
  },

  run({ set, facts, timeout, echo }) {
    const celFacts = toCel(facts);
    const result = { output: null, facts: echo ? celFacts : undefined };
    const run = runSteps(/** @type {RuleSet} */ (sets.get(set)), celFacts, result);
    try {
      runInNewContext("[...run]", { run }, { timeout });
    } catch (error) {
      if (/** @type {Data} */ (error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return { error: { kind: "timeout", message: String(error) } };
    }
    return result;
  },

  // JavaScript is single-threaded, so the runs interleave on the same compiled rules.
  async batch({ set, runs, threads }) {
    const results = runs.map(() => ({ output: null }));
    const runSlice = async (/** @type {number} */ first) => {
      for (let i = first; i < runs.length; i += threads) {
        const run = runSteps(/** @type {RuleSet} */ (sets.get(set)), toCel(runs[i]), results[i]);
        for (const pause of run) await pause;
      }
    };
    await Promise.all(Array.from({ length: threads }, (_, first) => runSlice(first)));
    return { results };
  },
};

/** @type {(message: Data) => void} */
const sendMessage = (message) =>
  console.log(JSON.stringify(message, (_, value) => (typeof value === "bigint" ? Number(value) : value)));

sendMessage({ protocol: 1, version: JSON.parse(readFileSync(new URL("../package.json", library), "utf8")).version });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, input } = JSON.parse(line);
  if (input.explain) sendMessage({ id, unsupported: "cel-js has no explain mode" });
  else sendMessage({ id, value: await operations[input.op](input) });
}
