import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FALLOW_BINS, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";

/** The binaries behind npm's launchers, which cost ten times as much to start. For tests that need no companion. */
export const NATIVE = { "3.54.0": behind(FALLOW_BINS["3.54.0"]), "3.21.0": behind(FALLOW_BINS["3.21.0"]) };
export const VERSIONS = Object.entries(NATIVE);
export const LAUNCHERS = Object.entries(FALLOW_BINS);

function behind(launcher: string) {
  const platform = `${process.platform}-${process.arch}${process.platform === "linux" ? "-gnu" : ""}`;
  const binary = join(launcher, "../../@fallow-cli", platform, "fallow");
  return existsSync(binary) ? binary : launcher;
}

export function tangled(name: string) {
  const branches = Array.from(
    { length: 12 },
    (_, n) => `  if (items[${n}] && items[${n}].k${n} > total) total += items[${n}].price * ${n};`,
  );
  return [`export function ${name}(items: any[]) {`, "  let total = 0;", ...branches, "  return total;", "}", ""].join(
    "\n",
  );
}

export const LIB = `export function used() { return 1; }
export function unused() { return 2; }
export type Lonely = string;
export class Box { open() {} shut() {} }
`;

/** A repository with one or two findings of each common kind. */
export function shop(extra = {}) {
  return testRepo({
    ".gitignore": ".fallow\nnode_modules\n",
    "node_modules/.keep": "",
    "package.json": JSON.stringify(
      { name: "shop", type: "module", main: "src/index.ts", dependencies: { express: "4.0.0", "left-pad": "1.0.0" } },
      null,
      2,
    ),
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, module: "nodenext" }, include: ["src"] }),
    ".fallowrc.json": JSON.stringify({
      boundaries: {
        zones: [
          { name: "ui", patterns: ["src/ui/**"] },
          { name: "db", patterns: ["src/db/**"] },
        ],
        rules: [{ from: "ui", allow: [] }],
      },
    }),
    "src/index.ts": `import { exec } from "node:child_process";
import express from "express";
import { a } from "./a.js";
import { Box, used } from "./lib.js";
import { one } from "./one.js";
import { two } from "./two.js";
import { view } from "./ui/view.js";
express().get("/", (req, res) => exec(req.query.command));
if (process.env.FEATURE_NEW) console.log(used(), a(), one([]), two([]), view, new Box().open());
`,
    "src/lib.ts": LIB,
    "src/a.ts": 'import { b } from "./b.js";\nexport const a = () => b();\n',
    "src/b.ts": 'import { a } from "./a.js";\nexport const b = () => a();\n',
    "src/one.ts": tangled("one"),
    "src/two.ts": tangled("two"),
    "src/orphan.ts": "export const orphan = 1;\n",
    "src/ui/view.ts": 'import { query } from "../db/query.js";\nexport const view = query;\n',
    "src/db/query.ts": "export const query = 1;\n",
    ...extra,
  });
}

/** Uncommitted work: a new unused export, and an untracked file with a sink in it. */
export function makeChange(cwd: string) {
  writeFiles(cwd, {
    "src/lib.ts": `${LIB}export const fresh = 1;\n`,
    "src/new.ts": "export const run = (code: string) => eval(code);\n",
  });
  return cwd;
}

export function manyExports(count: number) {
  return { "src/lib.ts": LIB + Array.from({ length: count }, (_, n) => `export const spare${n} = ${n};\n`).join("") };
}

interface Reply {
  /** Matched against the arguments, joined by spaces. */
  when: string;
  /** Applies only once a reply has left this mark. */
  after?: string;
  mark?: string;
  stdout?: unknown;
  stderr?: string;
  code?: number;
  hang?: boolean;
}

/** A wrapper that logs each call, gives the first reply that matches, and otherwise runs the real Fallow. */
export function wrapper(replies: Reply[] = [], real: string = NATIVE["3.54.0"]) {
  const folder = testdir({
    fallow: `#!${process.execPath}
const fs = require("node:fs");
const args = process.argv.slice(2);
fs.appendFileSync(__dirname + "/calls", JSON.stringify({ args: args.join(" "), env: process.env, pid: process.pid }) + "\\n");
const reply = JSON.parse(fs.readFileSync(__dirname + "/replies", "utf8"))
  .find((reply) => new RegExp(reply.when).test(args.join(" ")) && (!reply.after || fs.existsSync(__dirname + "/" + reply.after)));
if (!reply) process.exit(require("node:child_process").spawnSync(${JSON.stringify(real)}, args, { stdio: "inherit" }).status);
if (reply.mark) fs.writeFileSync(__dirname + "/" + reply.mark, "");
process.stdout.write(typeof reply.stdout === "object" ? JSON.stringify(reply.stdout) : (reply.stdout ?? ""));
process.stderr.write(reply.stderr ?? "");
process.exitCode = reply.code ?? 0;
if (reply.hang) setInterval(() => {}, 1000);
`,
    replies: JSON.stringify(replies),
  });
  const bin = join(folder, "fallow");
  chmodSync(bin, 0o755);
  return {
    bin,
    folder,
    reply: (next: Reply[]) => writeFiles(folder, { replies: JSON.stringify(next) }),
    calls: (): { args: string; env: NodeJS.ProcessEnv; pid: number }[] =>
      existsSync(join(folder, "calls"))
        ? readFileSync(join(folder, "calls"), "utf8")
            .split("\n")
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [],
  };
}
