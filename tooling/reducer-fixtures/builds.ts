import type { Files } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const pages = (count: number, extra: (index: number) => string = () => ""): Files => ({
  ...manyFiles(count, (n) => [`src/page${n}.ts`, `export const title${n}: string = "Page ${n}";\n${extra(n)}`]),
  "src/main.ts": times(count, (n) => `import("./page${n}.js").then(console.log);`).join("\n"),
  "index.html": '<script type="module" src="/src/main.ts"></script>',
  "package.json": '{"type":"module"}',
  "tsconfig.json": '{"compilerOptions":{"strict":true,"noEmit":true,"module":"esnext","types":[]},"include":["src"]}',
});

const TYPE_ERRORS = pages(90, (n) =>
  n % 3 ? `title${n}.render();\n` : `export const size: { width: number } = { width: title${n} };\n`,
);
const TYPE_FACTS = [
  ...times(90, (n) => `src/page${n}.ts`),
  "TS2322",
  "Type 'string' is not assignable to type 'number'",
  "Property 'render' does not exist",
];
const BAD_IMPORTS = pages(40, (n) =>
  n % 2 ? `import "./absent${n}.js";\n` : `export const a = { key: 1, key: 2 };\n`,
);
const IMPORT_FACTS = times(20, (n) => [`./absent${2 * n + 1}.js`, `src/page${2 * n + 1}.ts:2:`]).flat();
const ESBUILD = "esbuild {colour} src/main.ts --bundle --outdir=dist";
const viteConfig = (plugin: string): Files => ({
  "vite.config.js": `export default { plugins: [{ name: "audit", ${plugin} }] };\n`,
});

export const BUILDS: Tool[] = [
  {
    name: "tsc",
    versionCommand: "tsc --version",
    colourFlag: "--pretty",
    scenarios: [
      { name: "passing", files: pages(150), command: "tsc {colour} --listFiles", facts: [] },
      { name: "failing", files: TYPE_ERRORS, command: "tsc {colour}", facts: TYPE_FACTS },
      {
        name: "load-error",
        files: { "tsconfig.json": JSON.stringify({ files: times(45, (n) => `src/moved${n}.ts`) }) },
        command: "tsc {colour}",
        facts: times(45, (n) => `src/moved${n}.ts`),
      },
      { name: "interrupted", files: TYPE_ERRORS, command: "tsc {colour} --watch", timeout: 8, facts: TYPE_FACTS },
    ],
  },
  {
    name: "esbuild",
    versionCommand: "esbuild --version",
    colourFlag: "--color=true",
    scenarios: [
      {
        name: "passing",
        files: pages(30, () => "export const a = { key: 1, key: 2 };\n"),
        command: `${ESBUILD} --log-limit=0`,
        facts: ['Duplicate key "key"', "30 warnings", "dist/main.js"],
      },
      {
        name: "failing",
        files: BAD_IMPORTS,
        command: `${ESBUILD} --log-limit=0`,
        facts: [...IMPORT_FACTS, "20 errors"],
      },
      {
        name: "cut-list",
        files: BAD_IMPORTS,
        command: `${ESBUILD} --log-limit=18`,
        facts: ["Could not resolve", "of 20 errors shown"],
      },
      {
        name: "load-error",
        files: {},
        command: `${ESBUILD} --log-limit=0 ${times(45, (n) => `src/moved${n}.ts`).join(" ")}`,
        facts: times(45, (n) => `src/moved${n}.ts`),
      },
      {
        name: "interrupted",
        files: BAD_IMPORTS,
        command: `${ESBUILD} --log-limit=0 --watch=forever`,
        timeout: 3,
        facts: IMPORT_FACTS,
      },
    ],
  },
  {
    name: "vite",
    versionCommand: "vite --version",
    scenarios: [
      { name: "passing", files: pages(200), command: "vite build", facts: ["modules transformed", "built in"] },
      {
        name: "failing",
        files: pages(24, (n) => (n % 2 ? `import "./absent${n}.js";\n` : "")),
        command: "vite build",
        facts: ["Build failed with 12 errors", "Could not resolve"],
      },
      {
        name: "load-error",
        files: { ...pages(2), "vite.config.js": 'import "missing-plugin";\nexport default {};\n' },
        command: "vite build",
        facts: ["missing-plugin", "failed to load config"],
      },
      {
        name: "crashing",
        files: { ...pages(200), ...viteConfig('closeBundle() { throw new Error("licence audit broke"); }') },
        command: "vite build",
        facts: ["licence audit broke"],
      },
      { name: "interrupted", files: pages(200), command: "vite build --watch", timeout: 8, facts: ["built in"] },
    ],
  },
];
