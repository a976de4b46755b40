import { joinArguments, splitArguments } from "pi-workbench-core/host";
import { EFFORTS, type Effort } from "../findings/schemas.ts";

export interface ReviewArguments {
  effort?: Effort;
  fix: boolean;
  comment: boolean;
  share: boolean;
  target?: string;
}

const FLAGS = ["--fix", "--comment", "--share"];
const REVIEW_USAGE = `/code-review [${EFFORTS.join("|")}] ${FLAGS.map((flag) => `[${flag}]`).join(" ")} [<target>]`;

export function parseReviewArguments(input: string): ReviewArguments {
  const words = splitArguments(input);
  const effortOf = (word: string): Effort | undefined => EFFORTS.find((name) => name === word.toLowerCase());
  const efforts = [...new Set(words.flatMap((word) => effortOf(word) ?? []))];
  if (efforts.length > 1) throw new Error(`Give one effort, not ${efforts.join(" and ")}. Usage: ${REVIEW_USAGE}`);
  return {
    effort: efforts[0],
    fix: words.includes("--fix"),
    comment: words.includes("--comment"),
    share: words.includes("--share"),
    target: onlyTarget(
      words.filter((word) => !effortOf(word) && !FLAGS.includes(word)),
      REVIEW_USAGE,
    ),
  };
}

export function parseSimplifyTarget(input: string): string | undefined {
  return onlyTarget(splitArguments(input), "/code-simplify [<target>]");
}

export function completeReviewArguments(typed: string): { value: string; label: string }[] | null {
  const earlier = typed.slice(0, typed.lastIndexOf(" ") + 1);
  const partial = typed.slice(earlier.length);
  // With a list open, Enter would pick from it instead of running the command as typed.
  const matches = [...EFFORTS, ...FLAGS].filter((word) => partial && word.startsWith(partial) && word !== partial);
  return matches.length > 0 ? matches.map((label) => ({ value: earlier + label, label })) : null;
}

function onlyTarget(words: string[], usage: string): string | undefined {
  const option = words.find((word) => word.startsWith("-"));
  if (option) throw new Error(`There is no option ${option}. Usage: ${usage}`);
  if (words.length > 1) {
    throw new Error(`Give one target, not ${joinArguments(words)}; quote a path that has spaces. Usage: ${usage}`);
  }
  return words[0] || undefined;
}
