import type { CommandName } from "../tool.ts";

/** The flags that each group stands for are in flags.ts. */
export type FlagGroup =
  | "issues"
  | "combined"
  | "dead-code"
  | "dupes"
  | "health"
  | "security"
  | "audit"
  | "inspect"
  | "trace"
  | "flags"
  | "decision-surface"
  | "list"
  | "coverage"
  | "similar-code"
  | "page"
  | "common";

/** What a command takes besides flags. `scope` is an optional path that narrows the findings. */
export type Operand = "none" | "scope" | "file" | "files" | "symbol" | "clone" | "package" | "rule" | "step" | "report";

interface CommandSpec {
  summary: string;
  /** Fallow's arguments that come before the operand. */
  prefix: readonly string[];
  operand: Operand;
  flags: FlagGroup;
  /** Other spellings that `/fallow` accepts. */
  aliases?: readonly string[];
  /** Its result is a list to work through, so it opens in the navigator. */
  browse?: true;
  /** Its answer is the same in any folder. */
  ignoresProject?: true;
}

function analysis(summary: string, prefix: string[], flags: FlagGroup, operand: Operand = "scope"): CommandSpec {
  return { summary, prefix, operand, flags, browse: true };
}

function query(summary: string, prefix: string[], operand: Operand, flags: FlagGroup = "common"): CommandSpec {
  return { summary, prefix, operand, flags };
}

/** Drives the checking of every call, the parsing of `/fallow` and its completion. */
const COMMANDS: Record<CommandName, CommandSpec> = {
  issues: analysis("Dead code, duplication, health and security candidates", [], "issues"),
  all: analysis("Fallow's combined report, without security", [], "combined"),
  pr: analysis("Audit what this branch introduced", ["audit"], "audit"),
  audit: analysis("Audit changes against --base", ["audit"], "audit"),
  "check-changed": analysis("The combined report for changed files", [], "combined"),
  "dead-code": { ...analysis("Unused code, cycles and boundaries", ["dead-code"], "dead-code"), aliases: ["check"] },
  dupes: analysis("Duplicated code", ["dupes"], "dupes"),
  health: analysis("Complexity, scores and hotspots", ["health"], "health"),
  security: analysis("Security candidates to verify", ["security"], "security"),
  inspect: query("All evidence on a --file or --symbol", ["inspect"], "none", "inspect"),
  explain: { ...query("What a kind of finding means", ["explain"], "rule"), ignoresProject: true },
  trace: query(
    "Callers and callees of FILE:SYMBOL, --path FROM TO, or --dependency PACKAGE",
    ["trace"],
    "symbol",
    "trace",
  ),
  "trace-symbol": query("The same as trace", ["trace"], "symbol", "trace"),
  "trace-file": query("Who imports a file", ["dead-code", "--trace-file"], "file"),
  "trace-export": query("Who uses FILE:SYMBOL", ["dead-code", "--trace"], "symbol"),
  "trace-dependency": query("Who uses a package", ["dead-code", "--trace-dependency"], "package"),
  "trace-clone": query("The copies of the code at FILE:LINE", ["dupes", "--trace"], "clone", "dupes"),
  architecture: { ...query("The rules that apply to files", ["guard"], "files"), aliases: ["guard"] },
  "decision-surface": analysis("Decisions that a change asks for", ["decision-surface"], "decision-surface", "none"),
  flags: analysis("Feature flags in use", ["flags"], "flags", "none"),
  workspaces: query("The project's workspaces", ["workspaces"], "none"),
  list: query("Entry points, files and plugins", ["list"], "none", "list"),
  schema: { ...query("Fallow's commands and issue types", ["schema"], "none"), ignoresProject: true },
  "fix-preview": {
    ...query("List the automatic fixes", ["fix", "--dry-run", "--no-create-config"], "scope"),
    aliases: ["fix --dry-run", "fix"],
  },
  // No new config file here either, so that it does what the preview showed and nothing more.
  "fix-apply": {
    ...query("Apply the automatic fixes", ["fix", "--yes", "--no-create-config"], "scope"),
    aliases: ["fix --yes"],
  },
  "coverage-analyze": {
    ...analysis("Analyse a local --runtime-coverage artifact", ["coverage", "analyze"], "coverage", "none"),
    aliases: ["coverage analyze"],
  },
  "similar-code": analysis("Functions that may do the same job", ["similar-code"], "similar-code", "step"),
  page: analysis("Page or filter a saved report", [], "page", "report"),
};

/** Subcommands of `/fallow` that are about the session, and so are not offered to the model. */
export const SESSION_COMMANDS = {
  run: "The default command, with more arguments",
  rerun: "Repeat the last analysis",
  history: "List, open, compare or clear this session's runs",
  undo: "Take back the last fix or suppression",
  about: "Versions and links",
  help: "List the subcommands",
} as const;

export function specOf(name: CommandName): CommandSpec {
  return COMMANDS[name];
}
