import studio from "./eslint.config.mjs";

export default [...studio, { languageOptions: { sourceType: "module" }, rules: { "no-unused-vars": ["error", { vars: "all" }] } }];
