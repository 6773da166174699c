import js from "@eslint/js";
import globals from "globals";

export default [
  // Scripts in these run in a test runner or a model, not in a page.
  { ignores: ["crates/models", "crates/lanes", "crates/*/tests"] },
  js.configs.recommended,
  {
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" },
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["crates/**/*.js"],
    rules: {
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["browser/*.js"], languageOptions: { globals: globals.node } },
];
