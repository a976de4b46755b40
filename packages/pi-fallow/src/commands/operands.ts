import { existsSync, statSync } from "node:fs";
import { displayPath, resolveUserPath } from "pi-workbench-core/host";
import type { CommandName } from "../tool.ts";
import type { Option } from "./arguments.ts";
import { specOf } from "./registry.ts";

export const SIMILAR_CODE_STEPS = ["status", "inspect", "review"] as const;

/** Checks a command's operands, and spells them as Fallow wants them. */
export function operandsFor(command: CommandName, words: readonly string[], root: string): string[] {
  const expect = (usage: string, isValid: boolean): void => {
    if (!isValid) throw new Error(`Usage: ${command} ${usage}. It was given ${JSON.stringify(words)}.`);
  };
  const [first = "", second] = words;
  const { operand } = specOf(command);
  switch (operand) {
    case "none":
      if (command === "inspect") expect("--file FILE, or inspect --symbol FILE:NAME", words.length === 0);
      if (words.length > 0) throw notAnOperand(command, first);
      return [];
    case "scope":
      return scopeOf(command, words, root);
    case "step":
      return similarCodeStep(words, root);
    case "file":
    case "files":
      expect(operand === "file" ? "FILE" : "FILE...", operand === "file" ? words.length === 1 : words.length > 0);
      return words.map((word) => projectPath(word, root));
    case "symbol":
    case "clone": {
      if (operand === "clone" && words.length === 1 && first.startsWith("dup:")) return [first];
      const target = second === undefined ? first : `${first}:${second}`;
      // A clone's location may be pasted with the hash of its anchor.
      const pattern = operand === "clone" ? /^(.+?):(\d+)(?::[0-9a-f]{3})?(?:-\d+)?$/ : /^(.+):([^:]+)$/;
      const [, file, part] = pattern.exec(target) ?? [];
      expect(operand === "clone" ? "FILE:LINE" : "FILE:SYMBOL, or FILE SYMBOL", words.length <= 2 && !!file);
      return [`${projectPath(file ?? "", root)}:${part}`];
    }
    case "rule":
      expect("ISSUE-TYPE, such as unused-export", words.length > 0);
      return [words.join(" ")];
    case "package":
    case "report":
      expect(operand.toUpperCase(), words.length === 1);
      return [first];
  }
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
