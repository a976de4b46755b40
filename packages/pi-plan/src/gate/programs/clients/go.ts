import { ALLOW, block, confirm, type Ruling } from "../../ruling.ts";
import type { Argument } from "../../shell/argument.ts";
import type { ProgramRule } from "../../shell/call.ts";
import type { ParsedArguments, Syntax } from "../../shell/options.ts";
import { reads, subcommands, verbs, withOptions, writes } from "../../shell/rules.ts";

/** Go's options take one dash or two and are never bundled, so all are read as long ones. */
function withGoOptions(syntax: Syntax, judgeRest?: (parsed: ParsedArguments) => Ruling): ProgramRule {
  const rule = withOptions(syntax, judgeRest);
  return (call) => rule({ ...call, args: call.args.map(withTwoDashes) });
}

function withTwoDashes(argument: Argument): Argument {
  if (!/^-[a-zA-Z]/.test(argument.sketch)) return argument;
  return { ...argument, sketch: `-${argument.sketch}`, value: argument.value && `-${argument.value}` };
}

function keepsModuleFile(parsed: ParsedArguments): Ruling {
  const modes = parsed.valuesOf("--mod").map(({ value }) => value);
  if (modes.includes("mod")) return block("-mod=mod lets go rewrite go.mod");
  return modes.includes(undefined) ? confirm("the value of -mod is not known in advance") : ALLOW;
}

const list = withGoOptions(
  { reads: "--m --u --e --json=? --deps --test --find --versions --retracted --f= --tags= --mod=" },
  keepsModuleFile,
);

const printsOnly: ProgramRule = (call) => {
  const [only, ...others] = call.args;
  return others.length === 0 && /^-(?:json|print)$/.test(only?.value ?? "") ? ALLOW : writes(call);
};

export const go: ProgramRule = verbs(
  { reads: "-C=" },
  {
    help: reads,
    list,
    doc: withGoOptions({ reads: "--all --c --cmd --short --src --u" }),
    env: withGoOptions({ reads: "--json --changed", writes: "--w --u" }),
    version: withGoOptions({ reads: "--m --v --json" }),
    mod: subcommands({
      "graph why verify": withGoOptions({ reads: "--m --vendor --go=" }),
      edit: printsOnly,
      "tidy init vendor": writes,
    }),
    work: subcommands({ edit: printsOnly, "init use sync vendor": writes }),
    "get install fmt fix generate clean": writes,
  },
);
