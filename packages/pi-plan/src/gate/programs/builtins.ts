import { ALLOW, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, literal } from "../shell/argument.ts";
import type { ProgramCall, ProgramRule, RuleTable } from "../shell/call.ts";
import { reads, unproven, withOptions } from "../shell/rules.ts";
import { isVariableName } from "../shell/variables.ts";

const SAFE_SETTINGS = /^(?:[-+][euxvf]*o (?:pipefail|errexit|nounset|xtrace|noglob)(?: |$)|[-+][euxvf]+(?: |$))+$/;
const GLOB_SETTINGS = /^(?:globstar|nullglob|dotglob|extglob|failglob|nocaseglob|nocasematch)$/;

function setEach(names: readonly Argument[], call: ProgramCall): Ruling {
  return strictest(names.map(({ sketch }) => call.set({ name: sketch, content: "anything", exported: false })));
}

/** Judges `NAME=value` as a variable that programs will see. */
export function exportVariable({ sketch, value }: Argument, call: ProgramCall): Ruling {
  const [name = ""] = sketch.split("=", 1);
  const known = sketch.includes("=") ? value?.slice(name.length + 1) : undefined;
  return call.set({ name, value: known, content: "anything", exported: true });
}

// `-v` evaluates an array index, and with it any command that the index holds.
const test: ProgramRule = ({ args }) => {
  const evaluates = args.some((argument, index) => {
    const next = args[index + 1];
    if (argument.value === "-v") return !isVariableName(next?.value);
    if (argument.value !== undefined || !argument.mayBeOption) return false;
    // An unknown word may be the `-v`, and one that is split may hold the name too.
    return !argument.single || (next !== undefined && (next.value === undefined || next.value.includes("[")));
  });
  return evaluates ? confirm("an argument of test could be -v, which can run commands hidden in a name") : ALLOW;
};

const printf = withOptions({ asks: "-v=", stopsAtOperand: true }, ({ operands: [format] }) =>
  format && (format.value === undefined || /%[-+ #'\d.*hlLjzt]*n/.test(format.value.replaceAll("%%", "")))
    ? confirm("this printf format could set a variable")
    : ALLOW,
);

export const BUILTINS: RuleTable = {
  ": true false echo pwd cd pushd popd dirs type help times exit return break continue shift": reads,
  "test [": test,
  // A format such as '--- %s' is an error to Bash, not a danger.
  printf: (call) => (/^--./.test(call.args[0]?.value ?? "") ? ALLOW : printf(call)),
  read: withOptions({ reads: "-rs -adnNptu=", stopsAtOperand: true }, (parsed, call) =>
    setEach([...parsed.operands, ...parsed.valuesOf("-a")], call),
  ),
  "mapfile readarray": withOptions({ reads: "-t -dnOsu=", asks: "-Cc=", stopsAtOperand: true }, ({ operands }, call) =>
    setEach(operands, call),
  ),
  unset: withOptions({ reads: "-v" }, ({ operands }, call) => setEach(operands, call)),
  export: withOptions({ reads: "-p" }, ({ operands }, call) =>
    strictest(operands.map((operand) => exportVariable(operand, call))),
  ),
  "declare typeset": withOptions({ reads: "-pfF" }, (parsed, call) =>
    parsed.options.length > 0 && parsed.operands.every(({ value }) => isVariableName(value)) ? ALLOW : unproven(call),
  ),
  set: (call) => {
    const line = call.args.map(({ sketch }) => sketch).join(" ");
    return line === "" || line === "-o" || SAFE_SETTINGS.test(line) ? ALLOW : unproven(call);
  },
  shopt: withOptions({ reads: "-supq" }, ({ operands }, call) =>
    operands.every(({ sketch }) => GLOB_SETTINGS.test(sketch)) ? ALLOW : unproven(call),
  ),
  ulimit: withOptions({ reads: "-aSHcdflmnpstuv" }, ({ operands }, call) =>
    operands.length === 0 ? ALLOW : unproven(call),
  ),
  "alias umask hash jobs wait": withOptions({ reads: "-aSnl" }, ({ operands }, call) =>
    operands.length === 0 ? ALLOW : unproven(call),
  ),
  command: withOptions({ reads: "-pvV", stopsAtOperand: true }, (parsed, call) =>
    parsed.has("-v", "-V") ? ALLOW : call.run(parsed.operands),
  ),
  "builtin exec": withOptions({ stopsAtOperand: true }, ({ operands }, call) => call.run(operands)),
  eval: (call) => strictest([unproven(call), call.runScript(call.args.map(({ sketch }) => sketch).join(" "))]),
  trap: (call) => strictest([unproven(call), call.runScript((call.args[0] ?? literal("")).sketch)]),
};
