import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off", // the scripts share their globals, and tsc, which sees them all, checks the names
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
      "eqeqeq": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "A user's text must stay text." }))],
    },
  },
  { files: ["**/stage.js"], languageOptions: { sourceType: "module" } },
];
