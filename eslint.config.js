import js from "@eslint/js";

export default [
  { ignores: ["**/*.min.js"] },
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
    },
  },
];
