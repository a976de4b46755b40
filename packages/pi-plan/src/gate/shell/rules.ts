// The building blocks of the tables in `programs/`.
import { ALLOW, block, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, isSink, words } from "./argument.ts";
import type { ProgramCall, ProgramRule, RuleTable } from "./call.ts";
import { optionParser, type ParsedArguments, type ProgramOption, type Syntax } from "./options.ts";

/** For a program that has no option or operand that writes or runs anything. */
export const reads: ProgramRule = () => ALLOW;

/** For a program whose purpose is to change something. */
export const writes: ProgramRule = ({ name, args }) => {
  const isRehearsal = args.some(({ value }) => /^--(?:help|dry-run(?:=(?:client|server))?)$/.test(value ?? ""));
  return isRehearsal ? confirm(`${name} normally makes changes`) : block(`${name} makes changes`);
};

export const unproven: ProgramRule = ({ name }) => confirm(`${name} is not known to be read-only`);

/** For a program that only reads unless told otherwise. `judgeRest` looks at what the options alone do not settle. */
export function withOptions(
  syntax: Syntax,
  judgeRest?: (parsed: ParsedArguments, call: ProgramCall) => Ruling,
): ProgramRule {
  const parse = optionParser(syntax);
  return (call) => {
    const parsed = parse(call.args);
    const rulings = parsed.options.map((option) => judgeOption(call.name, option));
    return strictest([...rulings, judgeRest?.(parsed, call) ?? ALLOW]);
  };
}

/** For a program that is never proven read-only, but is proven to write by one of these words. */
export function writesWith(list: string): ProgramRule {
  const marks = new Set(words(list));
  return (call) => {
    const mark = call.args.find(({ sketch }) => marks.has(sketch.split("=", 1)[0] ?? ""));
    return mark ? writes({ ...call, name: `${call.name} ${mark.sketch}` }) : unproven(call);
  };
}

/** For a program that writes unless an argument says otherwise, as `--check` does for a formatter. */
export function writesUnless(pattern: RegExp): ProgramRule {
  return (call) => (call.args.some(({ sketch }) => pattern.test(sketch)) ? unproven(call) : writes(call));
}

/** For a program whose `-n`, alone or in a bundle, makes a dry run. */
export const writesUnlessDry: ProgramRule = writesUnless(/^-[a-zA-Z]*n[a-zA-Z]*$/);

export const formatter: ProgramRule = writesUnless(/^(?:--check|--check-only|--diff|-c|-)$/);

/** For a program that only reads, apart from the few options that match. */
export function readsUnless(pattern: RegExp): ProgramRule {
  return ({ name, args }) => {
    const option = args.find(({ sketch }) => pattern.test(sketch));
    return option ? judgeOption(name, { name: option.sketch, effect: "asks" }) : ALLOW;
  };
}

/** For a program whose first argument picks a rule. The key `(none)` is for no argument, or an option, in that place. */
export function subcommands(table: RuleTable): ProgramRule {
  const rules = indexRules(table);
  return (call) => {
    const [first, ...args] = call.args;
    const rule = first?.value === undefined ? undefined : rules.get(first.value);
    if (rule) return rule({ ...call, name: `${call.name} ${first?.value}`, args });
    if (!first || first.value?.startsWith("-")) return (rules.get("(none)") ?? unproven)(call);
    return unproven({ ...call, name: `${call.name} ${first.sketch}` });
  };
}

/** For a program that takes options before its subcommand, as in `pnpm --filter api add zod`. */
export function verbs(syntax: Syntax, table: RuleTable): ProgramRule {
  const dispatch = subcommands(table);
  return withOptions({ ...syntax, stopsAtOperand: true }, ({ operands }, call) =>
    dispatch({ ...call, args: operands }),
  );
}

/** Lets a program also be called with exactly one of these arguments, such as `-v` for its version. */
export function orAlone(list: string, rule: ProgramRule): ProgramRule {
  const harmless = words(list);
  return (call) => (call.args.length === 1 && harmless.includes(call.args[0]?.value ?? "") ? ALLOW : rule(call));
}

export function indexRules(...tables: RuleTable[]): Map<string, ProgramRule> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, rule]) => words(names).map((name): [string, ProgramRule] => [name, rule])));
}

/** For a program such as `uniq`, whose second operand is a file to write. */
export function secondOperandIsOutput({ operands }: ParsedArguments, { name }: ProgramCall): Ruling {
  if (operands.some(({ single }) => !single)) return confirm(`${name} writes to its second file, and may be given two`);
  return judgeOutputs(name, operands.slice(1).filter(isNotDash));
}

export function judgeOutputs(name: string, files: readonly Argument[]): Ruling {
  const file = files.find((candidate) => !isSink(candidate));
  return file ? block(`${name} writes to ${file.sketch}`) : ALLOW;
}

export function isNotDash({ value }: Argument): boolean {
  return value !== "-";
}

export function hiddenOption(program: string): Ruling {
  return confirm(`an argument of ${program} is not known in advance, and could be an option that writes`);
}

function judgeOption(program: string, { name, effect }: ProgramOption): Ruling {
  switch (effect) {
    case "reads":
      return ALLOW;
    case "writes":
      return block(`${program} ${name} makes changes`);
    case "asks":
      return confirm(`${program} ${name} can run other programs or have side effects`);
    case "unknown":
      return confirm(`${name} is not a known read-only option of ${program}`);
    case "hidden":
      return hiddenOption(program);
  }
}
