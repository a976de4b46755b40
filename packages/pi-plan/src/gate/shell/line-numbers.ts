// Proves that `grep -n PATTERN FILE | cut -d: -f1` prints only line numbers.
// An older grep may print "Binary file … matches" instead, which is an error to sed,
// and to the shell's arithmetic as long as no variable is named `Binary`.
import { literal } from "./argument.ts";
import { optionParser } from "./options.ts";

// One word to a line, since `-F :` in one word is another separator than in two.
const FIRST_FIELD = /^(?:cut\n(?:-d\n?:\n-f\n?1|-f\n?1\n-d\n?:)|awk\n-F\n?:\n\{ ?print \$1 ?\})$/;

// Any other option may put a file's name or text at the start of a line, as -H, -r and -A do.
const parseGrep = optionParser({ reads: "-nEFGPiwxas -em= --line-number --max-count=" });

export function takesFirstField(command: readonly string[]): boolean {
  return !command.some((word) => word.includes("\n")) && FIRST_FIELD.test(command.join("\n"));
}

export function startsLinesWithNumbers([program, ...args]: readonly string[]): boolean {
  if (program !== "grep") return false;
  const { options, operands, has } = parseGrep(args.map(literal));
  const files = operands.length - (has("-e") ? 0 : 1);
  return has("-n", "--line-number") && files <= 1 && options.every(({ effect }) => effect === "reads");
}
