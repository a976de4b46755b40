import { existsSync, statSync } from "node:fs";
import { displayPath, resolveUserPath } from "pi-workbench-core/host";
import type { CommandName } from "../tool.ts";
import { type Option, optionValue } from "./arguments.ts";
import { type Operand, specOf } from "./registry.ts";

export const SIMILAR_CODE_STEPS = ["status", "inspect", "review"] as const;

interface Operands {
  command: CommandName;
  words: readonly string[];
  root: string;
}

const SYMBOL = /^(.+):([^:]+)$/;
// A clone's location may be pasted with the hash of its anchor.
const CLONE = /^(.+?):(\d+)(?::[0-9a-f]{3})?(?:-\d+)?$/;

const READERS: Record<Operand, (given: Operands) => string[]> = {
  none(given) {
    const [first] = given.words;
    if (first === undefined) return [];
    if (given.command === "inspect") throw misused(given, "--file FILE, or inspect --symbol FILE:NAME");
    throw notAnOperand(given.command, first);
  },
  scope: ({ command, words, root }) => scopeOf(command, words, root),
  step: ({ words, root }) => similarCodeStep(words, root),
  file: (given) => [projectPath(onlyWord(given, "FILE"), given.root)],
  files(given) {
    if (given.words.length === 0) throw misused(given, "FILE...");
    return given.words.map((word) => projectPath(word, given.root));
  },
  symbol: (given) => [inFile(given, SYMBOL, "FILE:SYMBOL, or FILE SYMBOL")],
  clone(given) {
    const isFingerprint = given.words.length === 1 && given.words[0]?.startsWith("dup:");
    return isFingerprint ? [...given.words] : [inFile(given, CLONE, "FILE:LINE")];
  },
  rule(given) {
    if (given.words.length === 0) throw misused(given, "ISSUE-TYPE, such as unused-export");
    return [given.words.join(" ")];
  },
  package: (given) => [onlyWord(given, "PACKAGE")],
  report: (given) => [onlyWord(given, "REPORT")],
};

/** Checks a command's operands, and spells them as Fallow wants them. */
export function operandsFor(command: CommandName, words: readonly string[], root: string): string[] {
  return READERS[specOf(command).operand]({ command, words, root });
}

/** The words for a `trace` whose option takes the place of its symbol. Undefined for any other call. */
export function traceTarget(given: Operands, options: readonly Option[]): string[] | undefined {
  const from = optionValue(options, "--path");
  if (from) {
    const [to, ...rest] = given.words;
    if (!to || rest.length > 0) throw misused({ ...given, words: [from, ...given.words] }, "--path FROM TO");
    return ["--path", projectPath(from, given.root), projectPath(to, given.root)];
  }
  if (!optionValue(options, "--dependency")) return undefined;
  if (given.words.length > 0) throw misused(given, "--dependency PACKAGE, with no symbol");
  return [];
}

function misused({ command, words }: Operands, usage: string): Error {
  return new Error(`Usage: ${command} ${usage}. It was given ${JSON.stringify(words)}.`);
}

function onlyWord(given: Operands, usage: string): string {
  const [word, ...rest] = given.words;
  if (word === undefined || rest.length > 0) throw misused(given, usage);
  return word;
}

/** `FILE:PART`, which may come as two words. */
function inFile(given: Operands, pattern: RegExp, usage: string): string {
  const [, file, part] = pattern.exec(given.words.join(":")) ?? [];
  if (!file || given.words.length > 2) throw misused(given, usage);
  return `${projectPath(file, given.root)}:${part}`;
}

/** Lets an option that names a source file take `@` and `~`, as operands do. Other options pass as typed. */
export function withResolvedPath(option: Option, root: string): Option {
  const { name, value = "" } = option;
  if (name === "--symbol" || name === "--symbol-impact") {
    return { name, value: value.replace(/^.+(?=:[^:]+$)/, (file) => projectPath(file, root)) };
  }
  if (name !== "--file") return option;
  // Fallow filters by this path, so one that matches no file would give a clean report.
  if (!statSync(resolveUserPath(root, value), { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`--file needs a file, and "${value}" is not one in ${root}. Repeat --file for each file.`);
  }
  return { name, value: projectPath(value, root) };
}

function projectPath(typed: string, root: string): string {
  const path = displayPath(root, resolveUserPath(root, typed));
  return path.startsWith("-") ? `./${path}` : path;
}

// Fallow takes a bare word for a subcommand, even after flags. An absolute path can never be one.
function scopeOf(command: CommandName, words: readonly string[], root: string): string[] {
  const missing = words.find((word) => !existsSync(resolveUserPath(root, word)));
  if (missing !== undefined) throw notAnOperand(command, missing);
  if (words.length > 1) throw new Error(`${command} takes one path at most, but was given ${JSON.stringify(words)}.`);
  return words.map((word) => resolveUserPath(root, word));
}

function similarCodeStep(words: readonly string[], root: string): string[] {
  const [step = "", ...rest] = words;
  if (step === "setup" || step === "cache") {
    throw new Error(
      step === "setup"
        ? "similar-code setup is refused here: it downloads a model. In Pi's terminal, run /fallow and press o."
        : "similar-code cache is refused: it changes Fallow's cache. Run it in a shell if you mean to.",
    );
  }
  if (!SIMILAR_CODE_STEPS.some((name) => name === step)) return scopeOf("similar-code", words, root);
  if (rest.length !== (step === "inspect" ? 1 : 0)) {
    throw new Error(
      "Usage: similar-code status, similar-code inspect ID --candidates REPORT, or similar-code review --candidates REPORT --verdicts FILE.",
    );
  }
  return [...words];
}

function notAnOperand(command: CommandName, word: string): Error {
  const problem = specOf(command).operand === "none" ? `${command} takes only flags` : "there is no such path";
  return new Error(`"${word}" is refused: ${problem}, and another Fallow subcommand cannot be passed as an argument.`);
}
