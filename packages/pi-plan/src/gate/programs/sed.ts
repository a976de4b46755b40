import { ALLOW, block, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, isSink, literal, UNKNOWN } from "../shell/argument.ts";
import type { ProgramRule } from "../shell/call.ts";
import { withOptions } from "../shell/rules.ts";
import { Scanner } from "./scanner.ts";

const NOT_UNDERSTOOD = confirm("the sed script is not fully understood");
const RUNS = confirm("the sed script runs a command");

export const sed: ProgramRule = withOptions(
  {
    reads: `-nErsuzb -el= --binary --quiet --silent --regexp-extended --separate --unbuffered --null-data --zero-terminated
      --posix --debug --sandbox --follow-symlinks --line-length= --expression=`,
    asks: "-f= --file=",
    writes: "-iI=? --in-place=?",
    abbreviates: true,
  },
  (parsed) => {
    if (parsed.has("-f", "--file")) return ALLOW;
    const given = parsed.valuesOf("-e", "--expression");
    const scripts = given.length > 0 ? given : parsed.operands.slice(0, 1);
    if (scripts.length > 0 && scripts.every(onlyPrintsLines)) return ALLOW;
    const isKnown = scripts.every(({ value }) => value !== undefined);
    return strictest([
      isKnown ? ALLOW : confirm("the sed script is not known in advance"),
      judgeScript(scripts.map(({ sketch }) => sketch).join("\n")),
    ]);
  },
);

/** Whatever numbers are put into such a script, it has no letter with which to write or to run anything. */
function onlyPrintsLines({ sketch, single, variesInNumbers = false }: Argument): boolean {
  return single && variesInNumbers && /^[\d\s,+~$;=pdq]*$/.test(sketch.replaceAll(UNKNOWN, ""));
}

function judgeScript(text: string): Ruling {
  const script = new Scanner(text);
  const rulings: Ruling[] = [];
  for (script.take(/[\s;]*/y); !script.done && rulings.at(-1) !== NOT_UNDERSTOOD; script.take(/[\s;]*/y)) {
    const hasAddresses = skipAddress(script) && (script.take(/[ \t]*,[ \t]*/y) === undefined || skipAddress(script));
    script.take(/[ \t!]*/y);
    rulings.push(hasAddresses ? judgeCommand(script) : NOT_UNDERSTOOD);
  }
  return strictest(rulings);
}

function skipAddress(script: Scanner): boolean {
  const opening = script.take(/\/|\\[^\n\\]/y);
  if (!opening) return script.take(/\$|[+~]?\d*(?:~\d+)?/y) !== undefined;
  return script.skipTo(opening.slice(-1), "regex") && script.take(/[IM]*/y) !== undefined;
}

function judgeCommand(script: Scanner): Ruling {
  const command = script.next();
  if (command === "w" || command === "W") return judgeOutput(script);
  if (command === "s" || command === "y") return judgeSubstitution(script, command);
  if (command === "e") {
    script.take(/[^\n]*/y);
    return RUNS;
  }
  if (/^[aic]$/.test(command)) script.take(/(?:\\[\s\S]|[^\n])*/y);
  else if (/^[#rR]$/.test(command)) script.take(/[^\n]*/y);
  // GNU sed ends a label at white space or a semicolon, and reads what follows as commands.
  else if (/^[:btT]$/.test(command)) script.take(/[ \t]*[^\s;]*/y);
  else if (/^[lqQ]$/.test(command)) script.take(/[ \t]*\d*/y);
  else if (!/^[{}=dDFgGhHnNpPxz]$/.test(command)) return NOT_UNDERSTOOD;
  return ALLOW;
}

function judgeSubstitution(script: Scanner, command: "s" | "y"): Ruling {
  const delimiter = script.take(/[ -Z^-~]/y);
  const isClosed =
    delimiter && script.skipTo(delimiter, command === "s" ? "regex" : "text") && script.skipTo(delimiter, "text");
  if (!isClosed) return NOT_UNDERSTOOD;
  const flags = command === "s" ? (script.take(/[gpiImMe\d \t]*/y) ?? "") : "";
  return strictest([flags.includes("e") ? RUNS : ALLOW, script.take(/w/y) ? judgeOutput(script) : ALLOW]);
}

function judgeOutput(script: Scanner): Ruling {
  const file = script.take(/[^\n]*/y)?.trimStart() ?? "";
  return isSink(literal(file)) ? ALLOW : block(`the sed script writes to ${file}`);
}
