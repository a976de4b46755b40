import type { Finding } from "../findings/finding.ts";
import { helpText } from "./arguments.ts";

/** Each subcommand as it is typed, and what it does. */
export const SUBCOMMANDS = {
  "list [WORDS]": "one line for each finding, or for those that hold the words",
  "show [F1…]": "findings in full, with their votes and proof",
  "fix [F1…]": "fix them under the safety net; by default the confirmed",
  "dismiss F1… [REASON]": "never block on them, until their code changes",
  "reopen F1…": "take a dismissal back",
  "open F1": "open it in $EDITOR",
  "ask F1… [QUESTION]": "ask the agent about them",
  "post [F1…]": "post them to the pull request; by default all",
  "keep [F1…]": "add the tests that reproduced them to the project",
  undo: "take back the last fix or clean-up",
  redo: "bring back the edits that were last undone",
  history: "the reviews of this branch",
};

type FirstWord<Usage> = Usage extends `${infer Word} ${string}` ? Word : Usage;
export type Subcommand = FirstWord<keyof typeof SUBCOMMANDS>;

export interface FindingsArguments {
  subcommand?: Subcommand;
  ids: string[];
  /** Whatever follows the ids, as typed. */
  text: string;
}

export const FINDINGS_HELP = helpText("/findings [subcommand]", SUBCOMMANDS, [
  "With none, it opens the last review of this branch, or lists it outside a terminal.",
]);

const TAKE_TEXT = ["list", "dismiss", "ask"];

// Not split as a shell would, since a reason is prose and may hold an apostrophe.
export function parseFindingsArguments(input: string): FindingsArguments {
  const [, word = "", ids = "", rest = ""] = /^(\S*)((?:[\s,]+F\d+(?=[\s,]|$))*)[\s,]*(.*)$/is.exec(input.trim()) ?? [];
  if (!word) return { ids: [], text: "" };
  const usage = Object.keys(SUBCOMMANDS).find((each) => each.split(" ")[0] === word.toLowerCase());
  if (!usage) throw new Error(`/findings has no subcommand ${word}.\n${FINDINGS_HELP}`);

  const subcommand = word.toLowerCase() as Subcommand;
  const given = [...new Set(ids.toUpperCase().match(/F\d+/g))];
  const lacksIds = given.length === 0 && usage.includes(" F1");
  const hasExtra = (rest && !TAKE_TEXT.includes(subcommand)) || (given.length > 0 && !usage.includes("F1"));
  if (lacksIds || hasExtra) throw new Error(`Usage: /findings ${usage}`);
  return { subcommand, ids: given, text: rest.replace(/^(["'])(.*)\1$/s, "$2") };
}

export function findingsNamed(ids: string[], findings: Finding[]): Finding[] {
  return ids.map((id) => {
    const finding = findings.find((each) => each.id === id);
    if (finding) return finding;
    const known = findings.length > 1 ? `F1 to F${findings.length}` : (findings[0]?.id ?? "none");
    throw new Error(`The last review has no finding ${id}. It has ${known}.`);
  });
}
