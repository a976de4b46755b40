import type { Files } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const sources = (withErrors: boolean): Files =>
  manyFiles(30, (n) => [
    `src/part${n}.js`,
    `${times(4, (k) => `const unused${k} = ${k};\n`).join("")}${withErrors && n % 5 === 2 ? "debugger;\n" : ""}export const part = ${n};\n`,
  ]);

const ERROR_FILES = times(6, (n) => `src/part${5 * n + 2}.js`);
const eslintConfig = (plugins = "{}", rule = ""): Files => ({
  "eslint.config.mjs": `export default [{ plugins: ${plugins}, rules: { "no-unused-vars": "warn", "no-debugger": "error", ${rule} } }];\n`,
});
const BROKEN_RULE = '{ local: { rules: { audit: { create() { throw new Error("audit rule broke"); } } } } }';
const BIOME = "biome lint {colour} src";

export const LINTERS: Tool[] = [
  {
    name: "eslint",
    versionCommand: "eslint --version",
    colourFlag: "--color",
    scenarios: [
      {
        name: "passing",
        files: { ...sources(false), ...eslintConfig() },
        command: "eslint {colour} src",
        facts: ["0 errors, 120 warnings", "no-unused-vars"],
      },
      {
        name: "failing",
        files: { ...sources(true), ...eslintConfig() },
        command: "eslint {colour} src",
        facts: [...ERROR_FILES, "5:1", "Unexpected 'debugger' statement", "no-debugger", "6 errors, 120 warnings"],
      },
      {
        name: "too-many-warnings",
        files: { ...sources(false), ...eslintConfig() },
        command: "eslint {colour} --max-warnings 0 src",
        facts: ["too many warnings", "120 warnings"],
      },
      {
        name: "load-error",
        files: { ...sources(true), "eslint.config.mjs": 'import "missing-plugin";\n' },
        command: "eslint {colour} src",
        facts: ["missing-plugin"],
      },
      {
        name: "crashing",
        files: { ...sources(true), ...eslintConfig(BROKEN_RULE, '"local/audit": "error"') },
        command: "eslint {colour} src",
        facts: ["audit rule broke"],
      },
      {
        name: "interrupted",
        files: { ...sources(true), ...eslintConfig() },
        command: "eslint {colour} src; sleep 600",
        timeout: 8,
        facts: [...ERROR_FILES, "6 errors"],
      },
    ],
  },
  {
    name: "biome",
    versionCommand: "biome --version",
    colourFlag: "--colors=force",
    scenarios: [
      { name: "passing", files: sources(false), command: BIOME, facts: ["Found 120 warnings", "noUnusedVariables"] },
      {
        name: "failing",
        files: sources(true),
        command: `${BIOME} --max-diagnostics=none`,
        facts: [
          ...ERROR_FILES.map((file) => `${file}:5:1`),
          "noDebugger",
          "unexpected use of the debugger",
          "Found 6 errors",
        ],
      },
      { name: "cut-list", files: sources(true), command: BIOME, facts: ["Found 6 errors", "Diagnostics not shown"] },
      {
        name: "unformatted",
        files: manyFiles(12, (n) => [`src/part${n}.js`, "export   const a=1\n"]),
        command: "biome check {colour} src",
        facts: [...times(12, (n) => `src/part${n}.js`), "Found 12 errors"],
      },
      {
        name: "load-error",
        files: { ...sources(true), "biome.json": '{"lintr":{}}' },
        command: BIOME,
        facts: ["lintr"],
      },
      {
        name: "interrupted",
        files: sources(true),
        command: `${BIOME}; sleep 600`,
        timeout: 4,
        facts: ["Found 6 errors"],
      },
    ],
  },
];
