import { ALLOW, block, confirm, type Ruling, strictest } from "../ruling.ts";
import type { ProgramRule } from "../shell/call.ts";
import { withOptions } from "../shell/rules.ts";
import { Scanner } from "./scanner.ts";

const NOT_UNDERSTOOD = confirm("the awk program is not fully understood");
const RUNS = confirm("the awk program can run other programs");

/** Words after which a slash opens a regular expression. After any other word it divides. */
const KEYWORD = /^(?:print|printf|return|exit|else|do|in|case)$/;
const CONDITION = /^(?:if|while|for)$/;
/** Tokens after which the awks disagree on what a slash means. */
const AMBIGUOUS = /^(?:\+\+|--|length|getline)$/;

export const awk: ProgramRule = withOptions(
  {
    reads:
      "-bcPS -Fve= --posix --re-interval --csv --bignum --traditional --sandbox --field-separator= --assign= --source=",
    asks: "-fEilW= --file= --exec= --include= --load=",
    writes: "-dop=? --dump-variables=? --pretty-print=? --profile=?",
    stopsAtOperand: true,
  },
  (parsed, { name }) => {
    if (parsed.valuesOf("-i", "--include").some(({ sketch }) => sketch.startsWith("inplace"))) {
      return block(`${name} -i inplace makes changes`);
    }
    if (parsed.has("-f", "--file", "-E", "--exec")) return ALLOW;
    const given = parsed.valuesOf("-e", "--source");
    const programs = given.length > 0 ? given : parsed.operands.slice(0, 1);
    const isKnown = programs.every(({ value }) => value !== undefined);
    const usesNetwork = [...programs, ...parsed.operands].some(({ sketch }) => /\/inet[46]?\//.test(sketch));
    return strictest([
      isKnown ? ALLOW : confirm("the awk program is not known in advance"),
      usesNetwork ? confirm("the awk program can open a network connection") : ALLOW,
      judgeProgram(programs.map(({ sketch }) => sketch).join("\n")),
    ]);
  },
);

function judgeProgram(text: string): Ruling {
  const tokens = tokenize(text);
  if (!tokens) return NOT_UNDERSTOOD;
  const rulings: Ruling[] = [];
  let depth = 0;
  // Only at the nesting depth of a print statement is `>` a redirection and not a comparison.
  let printDepth: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (token === "print" || token === "printf") printDepth = depth;
    else if (token === ";" || token === "}") printDepth = undefined;
    else if (token === "system" || token === "|" || token === "@") rulings.push(RUNS);
    else if (token === ">>" || (token === ">" && printDepth === depth)) {
      const isStream = /^"\/dev\/(?:stdout|stderr|null)" [;}]$/.test(`${tokens[index + 1]} ${tokens[index + 2]}`);
      rulings.push(isStream ? ALLOW : block("the awk program writes to a file"));
    }
  }
  return strictest(rulings);
}

/** A line end that closes a statement becomes `;`. Undefined when the text cannot be read with certainty. */
function tokenize(text: string): string[] | undefined {
  const source = new Scanner(text);
  const tokens: string[] = [];
  const opensCondition: boolean[] = [];
  let afterValue = false;
  while (!source.done) {
    if (source.take(/(?:[ \t\r]|\\\n|#[^\n]*)+/y)) continue;
    const previous = tokens.at(-1) ?? "";
    const token: string =
      source.take(/"(?:\\[\s\S]|[^"\\\n])*"|[A-Za-z_]\w*|\d+\.?\d*|\|\||&&|>>|>=|\+\+|--/y) ?? source.next();
    if (token === '"' || (token === "/" && AMBIGUOUS.test(previous))) return undefined;
    if (token === "/" && !afterValue) {
      if (!source.skipTo("/", "regex")) return undefined;
      tokens.push("regex");
      afterValue = true;
    } else if (token === "\n") {
      if (afterValue || previous === "print") tokens.push(";");
      afterValue = false;
    } else {
      if (token === "(") opensCondition.push(CONDITION.test(previous));
      afterValue = token === ")" ? !opensCondition.pop() : /^(?:["\w\]]|\+\+|--)/.test(token) && !KEYWORD.test(token);
      tokens.push(token);
    }
  }
  return tokens;
}
