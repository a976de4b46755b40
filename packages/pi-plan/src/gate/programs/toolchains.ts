// These run the project's own code, so little is proven read-only. The rules mostly name the plain writes.

import { block, strictest } from "../ruling.ts";
import { literal } from "../shell/argument.ts";
import type { ProgramRule, RuleTable } from "../shell/call.ts";
import { formatter, orAlone, subcommands, unproven, verbs, writes, writesWith } from "../shell/rules.ts";

const python: ProgramRule = (call) => {
  const [flag, module, ...args] = call.args;
  if (flag?.value !== "-m" || module?.value === undefined) return unproven(call);
  const ruling = call.run([literal(module.value), ...args]);
  // Any other module may be the project's own, whatever program shares its name.
  return module.value === "pip" ? ruling : strictest([unproven(call), ruling]);
};

/** `-i` may hide in a bundle, as in `perl -pi -e`. After a script's name, the options are the script's. */
const editsInPlace: ProgramRule = (call) =>
  call.args[0]?.mayBeOption && call.args.some(({ sketch }) => /^-[0-9alnpsw]*i/.test(sketch))
    ? block(`${call.name} -i makes changes`)
    : unproven(call);

const makeTargets = writesWith("install clean distclean");

export const TOOLCHAINS: RuleTable = {
  "node php": orAlone("-v", unproven),
  tsc: orAlone("-v", writesWith("--init")),
  "python python3": orAlone("-V", python),
  "perl ruby": orAlone("-v", editsInPlace),
  "java javac": orAlone("-version", unproven),
  "gcc g++ cc clang rustc cmake deno dotnet mypy psql sqlite3": unproven,
  "venv virtualenv": writes,
  "apt apt-get dnf yum apk brew conda gem bundle composer": verbs(
    { reads: "-gqy --global --quiet --yes" },
    { "install add remove uninstall purge update upgrade require": writes },
  ),
  make: (call) => (call.args.some(({ value }) => value === "-n") ? unproven(call) : makeTargets(call)),
  "prettier gofmt goimports shfmt": writesWith("-w --write"),
  "eslint stylelint oxlint biome markdownlint": writesWith("--fix --write --apply"),
  "jest vitest": writesWith("-u --update --updateSnapshot"),
  "clang-format autopep8 yapf": writesWith("-i --in-place"),
  rubocop: writesWith("-a -A --autocorrect --autocorrect-all"),
  "black isort rustfmt": formatter,
  ruff: subcommands({ format: formatter, "check (none)": writesWith("--fix --add-noqa") }),
};
