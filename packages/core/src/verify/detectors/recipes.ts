import { commandIn } from "../command.ts";
import { type Detector, has, textIn } from "./detector.ts";

/** A rule of a file: the names before its colon, and those after it. */
interface Rule {
  targets: string[];
  needs: string[];
}

// A line that starts in the first column, and whose colon is no part of an assignment.
const RULE = /^@?([^\s#:][^#:\n]*)::?(?![:=])([^#;\n]*)/gm;

export const make = recipeRunner("make", ["GNUmakefile", "makefile", "Makefile"], (words) =>
  words.some((word) => word.includes("=")) ? [] : words,
);

// The words after a recipe's name are its parameters. One without a default needs an argument that we cannot give.
export const just = recipeRunner("just", ["justfile", "Justfile", ".justfile"], ([name = "", ...parameters]) =>
  parameters.every((parameter) => /^\*|=/.test(parameter)) ? [name] : [],
);

function recipeRunner(program: string, names: string[], targetsOf: (words: string[]) => string[]): Detector {
  return {
    markers: new RegExp(`^(?:${names.join("|")})$`),
    detect({ folder }) {
      const file = names.find((name) => has(folder, name));
      if (!file) return undefined;
      const rules = [...textIn(folder, file).matchAll(RULE)].map(([, before = "", after = ""]) => ({
        targets: targetsOf(wordsOf(before)),
        needs: wordsOf(after),
      }));
      const commands = checkTargets(rules).map((target) => commandIn(folder, program, target));
      return commands.length > 0 ? { commands } : undefined;
    },
  };
}

/** `check` and `test`, but not the one that the other runs first. */
function checkTargets(rules: Rule[]): string[] {
  const rulesOf = (target: string): Rule[] => rules.filter(({ targets }) => targets.includes(target));
  const present = ["check", "test"].filter((target) => rulesOf(target).length > 0);
  const needed = present.flatMap(rulesOf).flatMap(({ needs }) => needs);
  return present.filter((target) => !needed.includes(target));
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
