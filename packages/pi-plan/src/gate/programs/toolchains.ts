// These run the project's own code, so little is proven read-only. The rules mostly name the plain writes.

import { block, strictest } from "../ruling.ts";
import { literal } from "../shell/argument.ts";
import type { ProgramRule, RuleTable } from "../shell/call.ts";
import { orAlone, subcommands, unproven, withOptions, writes, writesUnless, writesWith } from "../shell/rules.ts";
import { unprovenWrapper } from "./wrappers.ts";

const runner = unprovenWrapper({ reads: "-yq -p= --yes --no-install --quiet --package=" });

/** Skips the options before a subcommand, as in `pnpm --filter api add zod`. Good only for proving a write. */
function manager(table: RuleTable): ProgramRule {
  const dispatch = subcommands(table);
  const syntax = {
    reads: "-grsqy -CFw= --global --recursive --silent --quiet --yes --prefix= --filter= --workspace= --dir= --cwd=",
    stopsAtOperand: true,
  };
  const rule = withOptions(syntax, ({ operands }, call) => dispatch({ ...call, args: operands }));
  return (call) => {
    const ruling = rule(call);
    return ruling.action === "allow" ? unproven(call) : ruling;
  };
}

const formatter = writesUnless(/^(?:--check|--check-only|--diff|-c|-)$/);

const NEW_VERSION = /^(?:(?:pre)?(?:major|minor|patch)$|prerelease$|v?\d)/;

const nodeManager: ProgramRule = manager({
  "install i in ci add remove rm uninstall un update up upgrade dedupe prune link unlink rebuild init create publish":
    writes,
  "pack set it install-test clean-install shrinkwrap": writes,
  version: (call) => (call.args.some(({ sketch }) => NEW_VERSION.test(sketch)) ? writes(call) : unproven(call)),
  workspace: (call) => nodeManager({ ...call, args: call.args.slice(1) }),
  audit: writesWith("fix --fix"),
  "config pkg cache": writesWith("set delete fix clean"),
  "exec x dlx": runner,
  "run run-script lint format": writesWith("--fix --write"),
});

const pip = manager({ "install uninstall download wheel": writes });

const python = withOptions({ reads: "-BEIsSuO", stopsAtOperand: true }, (_parsed, call) => {
  const [flag, module, ...args] = call.args;
  const isModule = flag?.value === "-m" && module?.value !== undefined;
  if (!isModule) return unproven(call);
  return strictest([unproven(call), call.run([literal(module.sketch), ...args])]);
});

/** `-i` may hide in a bundle, as in `perl -pi -e`. After a script's name, the options are the script's. */
const editsInPlace: ProgramRule = (call) =>
  call.args[0]?.mayBeOption && call.args.some(({ sketch }) => /^-[0-9alnpsw]*i/.test(sketch))
    ? block(`${call.name} -i makes changes`)
    : unproven(call);

const makeTargets = writesWith("install clean distclean");

export const TOOLCHAINS: RuleTable = {
  "npm pnpm bun": orAlone("-v", nodeManager),
  yarn: orAlone("-v", (call) => (call.args.length === 0 ? writes(call) : nodeManager(call))),
  "npx pnpx bunx uvx": runner,
  "node php": orAlone("-v", unproven),
  tsc: orAlone("-v", writesWith("--init")),
  "python python3": orAlone("-V", (call) => strictest([unproven(call), python(call)])),
  "perl ruby": orAlone("-v", editsInPlace),
  "java javac": orAlone("-version", unproven),
  "gcc g++ cc clang rustc cmake deno dotnet mypy docker gh psql sqlite3": unproven,
  "pip pip3 pipx": orAlone("-V", pip),
  "uv poetry pipenv pdm": manager({
    "add remove sync lock install update init venv build": writesUnless(/^--check$/),
    pip,
    run: runner,
  }),
  "venv virtualenv": writes,
  "apt apt-get dnf yum apk brew conda gem bundle composer": manager({
    "install add remove uninstall purge update upgrade require": writes,
  }),
  cargo: orAlone(
    "-V",
    manager({
      "add remove rm install uninstall update new init fix clean": writes,
      fmt: formatter,
      clippy: writesWith("--fix"),
    }),
  ),
  go: orAlone(
    "version",
    manager({
      "get install fmt fix generate clean": writes,
      mod: writesWith("tidy init vendor edit"),
      env: writesWith("-w -u"),
    }),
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
