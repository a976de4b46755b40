import type { Command, ParsedScript, Pipeline, PipelineNode, Word, WordPart } from "unbash";
import { startsLinesWithNumbers, takesFirstField } from "./line-numbers.ts";

/**
 * What a variable or a command's output is proven to hold.
 * `number`: safe in arithmetic. `numbers`: any number of those, a line each.
 * `names`: words that are no options, however they are split. `path`: no option while quoted.
 */
export type KnownOutput = "number" | "numbers" | "names" | "path" | "anything";

export function isNumeric(content: KnownOutput): boolean {
  return content === "number" || content === "numbers";
}

// Strict, because `git rev-parse` echoes whatever it does not understand.
const REVISION = /^[\w@^][\w@{}/.~^:-]*$/;
const COMMIT_FILTER =
  /^(?:-n?\d+|-n|--(?:all|reverse|follow|first-parent|(?:no-)?merges|tags|branches)|--(?:max-count|max-parents|skip|since|until|before|after|author|grep|diff-filter)=.*)$/;
const HASH_FORMAT = /^--(?:format=|pretty=t?format:|pretty=)%[Hh]$/;
const SHORTENS = /^(?:head|tail)(?: -n ?\d+| -\d+)?$/;
const MAX_SHORTENERS = 3;

/** The options with which each git command prints object names and nothing else. */
const NAME_PRINTERS = new Map([
  ["merge-base", /^(?:-a|--all|--octopus|--independent|--fork-point)$/],
  ["rev-parse", /^(?:-q|--quiet|--verify|--short(?:=\d+)?)$/],
  ["rev-list", COMMIT_FILTER],
  ["log", COMMIT_FILTER],
]);

export function outputOfScript(script: ParsedScript | undefined): KnownOutput {
  const [statement, ...others] = script?.commands ?? [];
  if (!statement || others.length > 0 || statement.command.type === "AndOr") return "anything";
  const { command } = statement;
  return command.type === "Pipeline" ? outputOfStage(command, command.commands.length - 1) : outputOfCommand(command);
}

/** What the command at `index` of a pipeline prints. */
export function outputOfStage(pipeline: Pipeline, index: number): KnownOutput {
  const source = sourceOf(pipeline, index);
  if (!source) return "anything";
  if (!takesFirstField(wordsOfFilter(source.command))) return outputOfCommand(source.command);
  const earlier = sourceOf(pipeline, source.index - 1);
  return earlier && startsLinesWithNumbers(plainWords(earlier.command)) ? "numbers" : "anything";
}

/** The command whose lines leave the stage at `index`, looking back through `head` and `tail`. */
function sourceOf({ commands, operators }: Pipeline, index: number): { command: Command; index: number } | undefined {
  for (let stage = index; stage >= index - MAX_SHORTENERS; stage--) {
    const command = commands[stage];
    if (command?.type !== "Command" || operators[stage] === "|&") break;
    if (!SHORTENS.test(wordsOfFilter(command).join(" "))) return { command, index: stage };
  }
  return undefined;
}

/** With a redirection, a command may not read the pipe at all. */
function wordsOfFilter(command: Command): string[] {
  return command.redirects.length > 0 ? [] : plainWords(command);
}

function outputOfCommand(node: PipelineNode): KnownOutput {
  const [name, ...args] = node.type === "Command" ? plainWords(node) : [];
  const line = [name, ...args].join(" ");
  if (/^wc -[lwcm]$/.test(line)) return "number";
  if (line === "pwd" || line === "git rev-parse --show-toplevel") return "path";
  return name === "git" && printsObjectNames(args[0] === "-C" ? args.slice(2) : args) ? "names" : "anything";
}

function printsObjectNames([subcommand = "", ...all]: string[]): boolean {
  const option = NAME_PRINTERS.get(subcommand);
  const args = option === COMMIT_FILTER && all.includes("--") ? all.slice(0, all.indexOf("--")) : all;
  const others = subcommand === "log" ? args.filter((arg) => !HASH_FORMAT.test(arg)) : args;
  if (!option || (subcommand === "log" && others.length === args.length)) return false;
  return others.every((arg) => REVISION.test(arg) || option.test(arg));
}

/** The words of a simple command in which nothing is expanded; otherwise none. */
function plainWords(command: Command): string[] {
  if (!command.name || command.prefix.length > 0 || !keepsOutputApart(command)) return [];
  const all = [command.name, ...command.args];
  const values = all.flatMap((word) => (word.type === "Word" && isPlain(word) ? [word.value] : []));
  return values.length === all.length ? values : [];
}

function isPlain({ parts, text }: Word): boolean {
  return parts ? parts.every(isText) : !/[$`]/.test(text);
}

function isText(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isText);
  return part.type === "Literal" || part.type === "SingleQuoted";
}

// Error messages repeat their arguments, so they must not join the output.
function keepsOutputApart({ redirects }: Command): boolean {
  return redirects.every(
    (redirect) => redirect.type === "Redirect" && (redirect.operator === "<" || redirect.target?.text === "/dev/null"),
  );
}
