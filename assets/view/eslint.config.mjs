import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // The wizard joins these files into one function, so they share their top-level names.
  { files: ["*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
