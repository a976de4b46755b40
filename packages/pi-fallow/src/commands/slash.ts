import { messageOf, splitArguments } from "pi-workbench-core/host";
import { COMMAND_NAMES, type CommandName, writes } from "../tool.ts";
import { SESSION_COMMANDS, specOf } from "./registry.ts";
import type { FallowCall } from "./request.ts";

export type SlashCommand =
  | { kind: "call"; call: FallowCall }
  | { kind: "history"; args: string[] }
  | { kind: "undo"; skips: boolean }
  | { kind: "rerun" | "about" | "help" };

const SPELLINGS: { words: string[]; command: CommandName }[] = COMMAND_NAMES.flatMap((command) =>
  [command, ...(specOf(command).aliases ?? [])].map((spelling) => ({ words: spelling.split(" "), command })),
).sort((a, b) => b.words.length - a.words.length);

/** Reads what follows `/fallow`. `configuredDefault` is the value of `PI_FALLOW_DEFAULT_COMMAND`. */
export function parseSlash(input: string, configuredDefault = ""): SlashCommand {
  const words = splitArguments(input);
  const [first = "run", ...args] = words;
  if (first === "history") return { kind: "history", args };
  if (first === "undo") {
    if (args.length > 0 && args.join() !== "skip") throw new Error("Usage: /fallow undo [skip]");
    return { kind: "undo", skips: args.length > 0 };
  }
  if (first === "--help" || first === "-h") return { kind: "help" };
  if (first === "rerun" || first === "about" || first === "help") {
    if (args.length > 0) throw new Error(`/fallow ${first} takes no arguments.`);
    return { kind: first };
  }
  if (first !== "run" && !first.startsWith("-")) return { kind: "call", call: parseCall(words) };
  const call = defaultCall(configuredDefault);
  return { kind: "call", call: { ...call, args: [...call.args, ...(first === "run" ? args : words)] } };
}

export function helpText(): string {
  const rows = [...COMMAND_NAMES.map((name) => [name, specOf(name).summary]), ...Object.entries(SESSION_COMMANDS)];
  return [
    "/fallow [subcommand] [options]",
    ...rows.map(([name = "", summary]) => `  ${name.padEnd(18)}${summary}`),
  ].join("\n");
}

function findCall(words: readonly string[]): FallowCall | undefined {
  const match = SPELLINGS.find((spelling) => spelling.words.every((word, index) => words[index] === word));
  return match && { command: match.command, args: words.slice(match.words.length) };
}

function parseCall(words: readonly string[]): FallowCall {
  const call = findCall(words);
  if (call) return call;
  throw new Error(
    `"${words.slice(0, words[0] === "coverage" ? 2 : 1).join(" ")}" is not a /fallow subcommand; /fallow help lists them. Fallow's setup, cloud and file-writing commands are left to the shell.`,
  );
}

function defaultCall(configured: string): FallowCall {
  try {
    const words = splitArguments(configured);
    const [first] = words;
    if (first === undefined) return { command: "issues", args: [] };
    if (Object.hasOwn(SESSION_COMMANDS, first)) throw new Error(`"${first}" is not an analysis.`);
    const call = parseCall(words);
    if (writes(call.command)) throw new Error("A bare /fallow must never change files.");
    if (call.command === "similar-code") throw new Error("similar-code runs only when it is asked for by name.");
    return call;
  } catch (cause) {
    throw new Error(
      `PI_FALLOW_DEFAULT_COMMAND is refused. ${messageOf(cause)} Unset it, or use a command such as "health --score".`,
      { cause },
    );
  }
}
