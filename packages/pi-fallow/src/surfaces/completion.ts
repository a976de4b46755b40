import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { joinArguments, oneLine } from "pi-workbench-core/host";
import { FLAGS, type Flag, SHORT_FLAGS } from "../commands/flags.ts";
import { SIMILAR_CODE_STEPS } from "../commands/operands.ts";
import { SESSION_COMMANDS, specOf } from "../commands/registry.ts";
import type { FallowCall } from "../commands/request.ts";
import { parseSlash } from "../commands/slash.ts";
import { ISSUE_TYPES } from "../reports/issue-types.ts";
import type { Session } from "../session.ts";
import { COMMAND_NAMES } from "../tool.ts";

type Known = Pick<Session, "project" | "history">;
type Candidate = [word: string, description?: string];

const STATIC_REFS = ["HEAD", "HEAD~1", "@{upstream}"];
const OPERAND_WORDS: Readonly<Record<string, readonly string[]>> = { rule: [...ISSUE_TYPES], step: SIMILAR_CODE_STEPS };
const HISTORY_STEPS: Candidate[] = [
  ["list", "This project's runs"],
  ["open", "Reopen a run"],
  ["compare", "Compare an earlier run with a later one"],
  ["clear", "Forget this project's runs"],
];

/** Completes the last word of what follows `/fallow`. Runs nothing and reads no report. */
export function complete(typed: string, known: Known): AutocompleteItem[] | null {
  const [partial = ""] = /(?:(?<=--[\w-]+=)\S*|(?<=^|\s)(?!--[\w-]+=)\S*)$/.exec(typed) ?? [];
  const before = typed.slice(0, typed.length - partial.length);
  const matches = candidates(before, partial, known).filter(([word]) => word.startsWith(partial));
  // With a list open, Enter picks from it, so a finished word must close the list to let the command be sent.
  if (matches.length === 0 || matches.some(([word]) => word === partial)) return null;
  return matches.map(([word, description]) => ({
    value: before + joinArguments([word]),
    label: oneLine(word),
    description,
  }));
}

function candidates(before: string, partial: string, known: Known): Candidate[] {
  const words = before.split(/[\s=]+/).filter(Boolean);
  if (words.length === 0 && !partial.startsWith("-")) return subcommands();
  if (words[0] === "history") return historyWords(words.slice(1), known);
  if (before.trim() === "undo") return [["skip", "Keep the last write, to reach the one before it"]];
  if (before.trim() === "coverage") return [["analyze"]];
  const call = callOf(before);
  if (!call) return [];
  const { flags: group, operand } = specOf(call.command);
  const last = words.at(-1) ?? "";
  const pending = FLAGS[group].get(SHORT_FLAGS[last] ?? last);
  if (pending?.value) return valuesOf(pending, known).map((value) => [value]);
  const operands = call.args.length > 0 ? [] : (OPERAND_WORDS[operand] ?? []);
  const flags = [...FLAGS[group].values()].filter((flag) => flag.value || !words.includes(flag.name));
  return [...operands.map((word): Candidate => [word]), ...flags.map((flag): Candidate => [flag.name, hintOf(flag)])];
}

function subcommands(): Candidate[] {
  const commands = COMMAND_NAMES.flatMap((name): Candidate[] => {
    const { summary, aliases = [] } = specOf(name);
    const others = aliases
      .filter((alias) => !alias.includes(" "))
      .map((alias): Candidate => [alias, `The same as ${name}`]);
    return [[name, summary], ...others];
  });
  return [...commands, ...Object.entries(SESSION_COMMANDS)];
}

function callOf(before: string): FallowCall | undefined {
  try {
    const command = parseSlash(before, process.env.PI_FALLOW_DEFAULT_COMMAND);
    return command.kind === "call" ? command.call : undefined;
  } catch {
    return undefined;
  }
}

function valuesOf({ value }: Flag, { project }: Known): readonly string[] {
  if (value === "ref") return [...project.branches, ...STATIC_REFS];
  return typeof value === "object" ? value : [];
}

function hintOf({ value }: Flag): string | undefined {
  return typeof value === "object" ? value.join(" | ") : value && { ref: "a git ref", text: "takes a value" }[value];
}

function historyWords([step, ...ids]: string[], { history, project }: Known): Candidate[] {
  if (!step) return HISTORY_STEPS;
  const wanted = step === "compare" ? 2 : step === "open" ? 1 : 0;
  if (ids.length >= wanted) return [];
  return history
    .list(project.cwd)
    .filter(({ id }) => !ids.includes(id))
    .map(({ id, label }) => [id, label]);
}
