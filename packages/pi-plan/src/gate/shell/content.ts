import type { Command, ParsedScript, PipelineNode } from "unbash";

/**
 * What a variable or a command's output is proven to hold.
 * `number`: safe in arithmetic. `names`: words that are no options, however they are split. `path`: no option while quoted.
 */
export type Content = "number" | "names" | "path" | "anything";

const REVISION = /^[\w@][\w@{}/.~^:-]*$/;
const COMMIT_FILTER =
  /^(?:-n?\d+|-n|--(?:all|reverse|first-parent|(?:no-)?merges|tags|branches)|--(?:max-count|max-parents|skip|since|until|before|after|author|grep|diff-filter)=.*)$/;
const HASH_FORMAT = /^--(?:format=|pretty=t?format:|pretty=)%[Hh]$/;

/** The options with which each git command prints object names and nothing else. */
const NAME_PRINTERS = new Map([
  ["merge-base", /^(?:-a|--all|--octopus|--independent|--fork-point)$/],
  // It echoes whatever it does not understand, hence the strict form of a revision.
  ["rev-parse", /^(?:-q|--quiet|--verify|--short(?:=\d+)?)$/],
  ["rev-list", COMMIT_FILTER],
  ["log", COMMIT_FILTER],
]);

export function outputOfScript(script: ParsedScript | undefined): Content {
  const [statement, ...others] = script?.commands ?? [];
  if (!statement || others.length > 0 || statement.command.type === "AndOr") return "anything";
  const { command } = statement;
  return outputOfPipeline(command.type === "Pipeline" ? command.commands : [command]);
}

/** What the last of these piped commands prints. */
export function outputOfPipeline(commands: readonly PipelineNode[]): Content {
  const index = commands.findLastIndex((node) => !/^(?:head|tail)(?: -n)? ?-?\d*$/.test(plainWords(node).join(" ")));
  const [name, ...args] = plainWords(commands[index]);
  const line = [name, ...args].join(" ");
  if (/^wc -[lwcm]$/.test(line)) return "number";
  if (line === "pwd" || line === "git rev-parse --show-toplevel") return "path";
  return name === "git" && printsObjectNames(args) ? "names" : "anything";
}

function printsObjectNames([subcommand = "", ...args]: string[]): boolean {
  const option = NAME_PRINTERS.get(subcommand);
  if (!option || (subcommand === "log" && !args.some((arg) => HASH_FORMAT.test(arg)))) return false;
  const paths = option === COMMIT_FILTER ? args.indexOf("--") : -1;
  return (paths < 0 ? args : args.slice(0, paths)).every(
    (arg) => REVISION.test(arg) || option.test(arg) || (subcommand === "log" && HASH_FORMAT.test(arg)),
  );
}

/** The words of a simple command in which nothing is expanded; otherwise none. */
function plainWords(node: PipelineNode | undefined): string[] {
  if (node?.type !== "Command" || !node.name || node.prefix.length > 0 || !keepsOutputApart(node)) return [];
  const all = [node.name, ...node.args];
  const values = all.flatMap((word) => (word.type === "Word" && !/[$`*?[]|\{.*,/.test(word.text) ? [word.value] : []));
  return values.length === all.length ? values : [];
}

// Error messages repeat their arguments, so they must not join the output.
function keepsOutputApart({ redirects }: Command): boolean {
  return redirects.every(
    (redirect) => redirect.type === "Redirect" && (redirect.operator === "<" || redirect.target?.text === "/dev/null"),
  );
}
