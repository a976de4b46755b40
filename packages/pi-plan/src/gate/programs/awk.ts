import { ALLOW, block, confirm, type Ruling, strictest } from "../ruling.ts";
import type { ProgramRule } from "../shell/call.ts";
import { withOptions } from "../shell/rules.ts";
import { tokenize } from "./awk-tokens.ts";

const NOT_UNDERSTOOD = confirm("the awk program is not fully understood");
const RUNS = confirm("the awk program can run other programs");

const NESTING = new Map(Object.entries({ "(": 1, "[": 1, ")": -1, "]": -1 }));
const STREAM = /^"\/dev\/(?:stdout|stderr|null)" [;}]$/;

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
  const runsPrograms = tokens.some((token) => token === "system" || token === "|" || token === "@");
  const writesFile = outputTargets(tokens).some((target) => !STREAM.test(target));
  if (writesFile) return block("the awk program writes to a file");
  return runsPrograms ? RUNS : ALLOW;
}

/** The two tokens after each redirection of output. */
function outputTargets(tokens: readonly string[]): string[] {
  const targets: string[] = [];
  let depth = 0;
  // Only at the nesting depth of a print statement is `>` a redirection and not a comparison.
  let printDepth: number | undefined;
  for (const [index, token] of tokens.entries()) {
    depth += NESTING.get(token) ?? 0;
    if (token === "print" || token === "printf") printDepth = depth;
    if (token === ";" || token === "}") printDepth = undefined;
    const isRedirection = token === ">>" || (token === ">" && printDepth === depth);
    if (isRedirection) targets.push(`${tokens[index + 1]} ${tokens[index + 2]}`);
  }
  return targets;
}
