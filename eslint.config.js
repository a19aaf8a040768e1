import js from "@eslint/js";
import globals from "globals";

// Their types are in brat_plugin/brat-client.d.ts.
const brat = { dispatcher: "readonly", head: "readonly", jQuery: "readonly", URLHash: "readonly", WebFont: "readonly" };

export default [
  { ignores: [".*/", "build/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 120],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-eval": "error",
      // Brat ends a line at several control characters.
      "no-control-regex": "off",
    },
  },
  { files: ["brat_plugin/static/**/*.js"], languageOptions: { globals: { ...globals.browser, ...brat } } },
  { files: ["server/web/static/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["brat_plugin/static/loader.js", "server/web/static/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.node } },
];
