import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyse, requireParsed } from "../../../packages/pi-io-tools/src/languages/analyse.ts";
import { TextDocument } from "../../../packages/pi-io-tools/src/text/document.ts";
import { commitFiles, git, installPinned, REPO_ROOT, testRepo } from "../../testkit/index.ts";
import { randomFrom, rename, sessionIn } from "../file-tools/tools.ts";
import type { Row } from "../measure.ts";

interface Subject {
  title: string;
  cwd: string;
  /** Where symbols are drawn from. */
  folder: string;
  count: number;
  /** What is wrong with the package now: after each rename, and more slowly after the last. */
  check(): string[];
  finalCheck?(): string[];
  minApplied?: number;
}

interface Candidate {
  path: string;
  line: number;
  column: number;
  name: string;
}

const LOCAL = /(?<=^\s+(?:const|let) )\w+(?= =)|(?<=^ {8,})[a-z_]+(?= = )/;

function output(cwd: string, command: string, ...args: string[]): string {
  const { stdout, stderr, status } = spawnSync(command, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" },
  });
  return `${stdout}${stderr}\nexit ${status}`;
}

export function rxjs(): Subject {
  const cwd = testRepo();
  cpSync(join(installPinned("rxjs@7.8.2"), "rxjs/src"), join(cwd, "src"), {
    recursive: true,
    filter: (path) => !/tsconfig|\.js$/.test(path),
  });
  const compilerOptions = { strict: true, target: "es2022", module: "preserve", noEmit: true, types: [] };
  commitFiles(cwd, { "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }) });
  const check = (): string[] =>
    [
      ...output(cwd, join(REPO_ROOT, "node_modules/.bin/tsc"), "--pretty", "false").matchAll(
        /^(.*)\((\d+),\d+\): error (TS\d+)/gm,
      ),
    ].map((match) => match.slice(1).join(":"));
  return { title: "rxjs 7.8.2", cwd, folder: "src", count: 100, check, minApplied: 85 };
}

/** The pip of the `python3` on PATH. */
export function pip(): Subject {
  const cwd = testRepo();
  const [version, source = ""] = output(
    cwd,
    "python3",
    "-c",
    "import pip; print(pip.__version__); print(pip.__path__[0])",
  ).split("\n");
  cpSync(source, join(cwd, "pip"), { recursive: true, filter: (path) => !path.includes("__pycache__") });
  commitFiles(cwd, { ".gitignore": "__pycache__\n" });
  const exercise = `import importlib, pkgutil, pip._internal as p
for module in pkgutil.walk_packages(p.__path__, "pip._internal."): importlib.import_module(module.name)
from pip._internal.cli.main import main
assert main(["--disable-pip-version-check", "show", "pip"]) == 0
assert main(["--disable-pip-version-check", "install", "--dry-run", "--no-index", "pip"]) == 0`;
  const check = (): string[] => {
    const text = output(cwd, "python3", "-c", exercise);
    return text.endsWith("exit 0") ? [] : [text];
  };
  if (check().length > 0) throw new Error(`pip does not run before any rename: ${check()}`);
  const finalCheck = (): string[] =>
    [
      ...output(cwd, join(REPO_ROOT, "node_modules/.bin/pyright"), "pip/_internal").matchAll(
        /^ +(.*:\d+):\d+ - error/gm,
      ),
    ].map((match) => match[1] ?? "");
  return { title: `pip ${version}`, cwd, folder: "pip/_internal", count: 50, check, finalCheck };
}

/** Renames seeded-random symbols one on top of another. Three in four are module-level names or members, and the rest locals. */
export async function* renameRows({
  title,
  cwd,
  folder,
  count,
  check,
  finalCheck,
  minApplied,
}: Subject): AsyncIterable<Row> {
  const random = randomFrom(7);
  const { wide, local } = await candidatesIn(cwd, folder);
  const call = sessionIn(cwd);
  const [known, knownAtEnd] = [new Set(check()), new Set(finalCheck?.())];
  const tally = { tried: 0, applied: 0, broken: 0 };
  while (tally.tried < count) {
    const pool = tally.tried % 4 === 3 ? local : wide;
    const [symbol] = pool.splice(random(pool.length), 1);
    if (!symbol) throw new Error(`${title} has too few symbols.`);
    // An earlier rename may have taken this one along.
    if (
      !new TextDocument(readFileSync(join(cwd, symbol.path), "utf8"))
        .line(symbol.line)
        .match(`^.{${symbol.column - 1}}${symbol.name.replaceAll("$", "\\$")}\\b`)
    )
      continue;
    const newName = `${symbol.name}Z${tally.tried++}`;
    const { data, text } = await rename({ ...symbol, newName, apply: true }, call).catch((error: Error) => {
      if (!error.message.startsWith("Rename blocked")) throw error;
      return { data: { status: "blocked" }, text: error.message };
    });
    // Why each one was blocked, for whoever wants to raise the share.
    if (process.env.BENCH_VERBOSE && data.status !== "applied") console.error(text.split("\n").slice(0, 8).join("\n"));
    if (data.status !== "applied") continue;
    tally.applied++;
    const added = check().filter((problem) => !known.has(problem));
    if (added.length > 0) console.error(`${symbol.path}:${symbol.line} ${symbol.name} broke: ${added.join("\n")}`);
    tally.broken += Number(added.length > 0);
    git(cwd, ...(added.length > 0 ? ["checkout", "--", "."] : ["add", "--all"]));
  }
  const late = finalCheck?.().filter((problem) => !knownAtEnd.has(problem)) ?? [];
  const method = finalCheck
    ? `run after each; ${late.length} new Pyright errors after the last`
    : "type-checked after each";
  yield {
    work: `Applied renames that add an error, ${title}`,
    value: tally.broken + late.length,
    unit: "renames",
    target: { atMost: 0 },
    detail: method,
  };
  yield {
    work: `Renames applied and not blocked, ${title}`,
    value: (100 * tally.applied) / count,
    unit: "%",
    ...(minApplied && { target: { atLeast: minApplied } }),
    detail: `${tally.applied} of ${count}`,
  };
}

async function candidatesIn(cwd: string, folder: string): Promise<{ wide: Candidate[]; local: Candidate[] }> {
  const [wide, local]: [Candidate[], Candidate[]] = [[], []];
  const names = readdirSync(join(cwd, folder), { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(?:ts|py)$/.test(name),
  );
  for (const path of names.sort().map((name) => join(folder, name))) {
    const document = new TextDocument(readFileSync(join(cwd, path), "utf8"));
    for (const entry of requireParsed(await analyse(path, document), path).outline()) {
      const name = entry.path.at(-1) ?? "";
      if (!/^\w+$/.test(name) || /^(?:constructor|default|__\w+__)$/.test(name)) continue;
      const rows = document.slice(entry).map((text) => (/^\s*[@*/]/.test(text) ? -1 : text.search(`\\b${name}\\b`)));
      const index = rows.findIndex((column) => column >= 0);
      if (index >= 0) wide.push({ path, name, line: entry.first + index, column: (rows[index] ?? 0) + 1 });
    }
    document.lines.forEach((text, index) => {
      const match = LOCAL.exec(text);
      if (match) local.push({ path, name: match[0], line: index + 1, column: match.index + 1 });
    });
  }
  return { wide, local };
}
