// Programs that run another command, which is then judged in its turn.

import { ALLOW, confirm, type Ruling, strictest } from "../ruling.ts";
import { type Argument, fill, literal, supplied, UNKNOWN } from "../shell/argument.ts";
import type { ProgramCall, ProgramRule, RuleTable } from "../shell/call.ts";
import type { ParsedArguments, Syntax } from "../shell/options.ts";
import { unproven, withOptions } from "../shell/rules.ts";
import { exportVariable } from "./builtins.ts";

/** Syntax that a POSIX shell reads differently from Bash: there, `[[ a > b ]]` writes to `b`. */
const BASH_ONLY = /&>|\[\[|(?<!\$)\(\(|\$['"[]/;

/** For a program that runs its operands, after `skip` of its own. */
function wrapper(syntax: Syntax, skip = 0): ProgramRule {
  return withOptions({ ...syntax, stopsAtOperand: true }, ({ operands }, call) =>
    operands.slice(0, skip).every(({ single }) => single) ? call.run(operands.slice(skip)) : unproven(call),
  );
}

/** For a wrapper that is never harmless itself, but whose command can still prove a write. */
function unprovenWrapper(syntax: Syntax, skip = 0): ProgramRule {
  const rule = wrapper(syntax, skip);
  return (call) => strictest([unproven(call), rule(call)]);
}

/** For `npx`, `uv run` and their kin. */
export const runner: ProgramRule = unprovenWrapper({ reads: "-yq -p= --yes --no-install --quiet --package=" });

function env(parsed: ParsedArguments, call: ProgramCall): Ruling {
  const { operands } = parsed;
  const found = operands.findIndex(({ sketch, single }) => !single || !/^\w+=/.test(sketch));
  const start = found < 0 ? operands.length : found;
  return strictest([
    call.run(operands.slice(start)),
    ...operands.slice(0, start).map((setting) => exportVariable(setting, call)),
    ...parsed.valuesOf("-S", "--split-string").map(({ sketch }) => call.runScript(sketch)),
  ]);
}

function xargs(parsed: ParsedArguments, call: ProgramCall): Ruling {
  const command = parsed.operands.length > 0 ? parsed.operands : [literal("echo")];
  // A delimiter of the user's choosing, or a file, may give other words than the ones that were piped.
  const mayBeOption = call.input !== "names" || parsed.has("-a", "--arg-file", "-d", "--delimiter");
  const appended = (args: readonly Argument[]): Argument[] => [...args, supplied({ single: false, mayBeOption })];
  const replacing = parsed.options.findLast(({ name }) => ["-I", "-i", "--replace"].includes(name));
  if (!replacing) return call.run(appended(command));
  const placeholder = replacing.value ? replacing.value.value : "{}";
  if (!placeholder) return confirm("the placeholder of xargs is not known in advance");
  const filled = command.map((argument) => fill(argument, placeholder, supplied({ single: true, mayBeOption })));
  // A later limit on lines or arguments cancels the replacement.
  return call.run(parsed.has("-L", "-l", "-n", "--max-lines", "--max-args") ? appended(filled) : filled);
}

function shell(dialect: "bash" | "posix" | "other"): ProgramRule {
  const syntax = { reads: "-ceuxv -o= --noprofile --norc", asks: "-ilsn --login", stopsAtOperand: true };
  return withOptions(syntax, (parsed, call) => {
    const [script] = parsed.operands;
    if (!parsed.has("-c") || !script) return confirm(`${call.name} runs a script that is not examined`);
    const isExact =
      script.value !== undefined &&
      parsed.valuesOf("-o").every(({ value }) => value === "pipefail") &&
      (dialect === "bash" || (dialect === "posix" && !BASH_ONLY.test(script.value)));
    const doubt = isExact ? ALLOW : confirm(`the script that ${call.name} runs cannot be fully examined`);
    return strictest([doubt, call.runScript(script.sketch.replaceAll(UNKNOWN, script.value ? UNKNOWN : "$_"))]);
  });
}

export const WRAPPERS: RuleTable = {
  env: withOptions(
    {
      reads: "-i0v -uC= --ignore-environment --null --debug --unset= --chdir=",
      asks: "-S= --split-string=",
      stopsAtOperand: true,
    },
    env,
  ),
  xargs: withOptions(
    {
      reads: `-0rtx -adEILnPs= -eil=? --null --no-run-if-empty --verbose --exit --arg-file= --delimiter= --max-args=
        --max-procs= --max-chars= --eof=? --replace=? --max-lines=?`,
      asks: "-po --interactive --open-tty --process-slot-var=",
      abbreviates: true,
      stopsAtOperand: true,
    },
    xargs,
  ),
  "timeout gtimeout": wrapper(
    { reads: "-v -ks= --verbose --foreground --preserve-status --kill-after= --signal=", abbreviates: true },
    1,
  ),
  time: wrapper({ reads: "-pvql -f= --portability --verbose --quiet --format=", writes: "-o= --output=" }),
  nice: wrapper({ reads: "-n= --adjustment=", counts: true }),
  stdbuf: wrapper({ reads: "-ioe= --input= --output= --error=" }),
  "nohup setsid busybox chronic unbuffer parallel": unprovenWrapper({ reads: "-fwk -j=" }),
  "sudo doas": unprovenWrapper({ reads: "-EHnSbk -ug= --preserve-env=? --user=" }),
  ionice: unprovenWrapper({ reads: "-t -nc=" }),
  // It joins its operands and hands them to a shell.
  watch: withOptions({ reads: "-dtx -n= --interval=", stopsAtOperand: true }, ({ operands }, call) =>
    strictest([unproven(call), call.runScript(operands.map(({ sketch }) => sketch).join(" "))]),
  ),
  "flock taskset": unprovenWrapper({ reads: "-nsxc -w=" }, 1),
  bash: shell("bash"),
  "sh dash": shell("posix"),
  "zsh ksh": shell("other"),
};
