// Undefined names are left to tsc, which knows the browser's and Node's.
export default [
  {
    languageOptions: { ecmaVersion: "latest", sourceType: "script" },
    rules: {
      eqeqeq: "error",
      "no-constant-condition": "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }],
      "no-shadow": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module" } },
];
