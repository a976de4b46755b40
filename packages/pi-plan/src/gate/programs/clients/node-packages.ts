// pnpm and Yarn take a verb that they do not know for a script's name, so each manager has its own reading verbs.

import { ALLOW, strictest } from "../../ruling.ts";
import type { ProgramRule, RuleTable } from "../../shell/call.ts";
import { orAlone, unproven, verbs, withOptions, writes, writesWith } from "../../shell/rules.ts";
import { runner } from "../wrappers.ts";

const NEW_VERSION = /^(?:(?:pre)?(?:major|minor|patch)$|prerelease$|v?\d)/;

const NOT_READING: RuleTable = {
  "install i in ci add remove rm uninstall un update up upgrade dedupe prune link unlink rebuild init create publish":
    writes,
  "pack set it install-test clean-install shrinkwrap unpublish deprecate": writes,
  version: (call) => (call.args.some(({ sketch }) => NEW_VERSION.test(sketch)) ? writes(call) : unproven(call)),
  audit: writesWith("fix --fix"),
  "config pkg cache": writesWith("set delete fix clean"),
  "exec x dlx": runner,
  "run run-script lint format": writesWith("--fix --write"),
};

const SHARED_OPTIONS = "--json --long --parseable --silent --global --production --prod --dev --[no-]color --depth=";

/** The rules that every manager's table is made of, given the manager's options. */
function rulesFor(options: string): Record<"query" | "alone" | "audit" | "setting", ProgramRule> {
  const syntax = { reads: options };
  const query = withOptions(syntax);
  const alone = withOptions(syntax, ({ operands }, call) => (operands.length === 0 ? ALLOW : unproven(call)));
  return {
    query,
    alone,
    audit: (call) => (call.args.some(({ sketch }) => /^(?:--)?fix\b/.test(sketch)) ? writes(call) : alone(call)),
    setting: verbs(syntax, { "get list ls": query, "set delete rm unset fix": writes }),
  };
}

/** Adds a way to read to a verb that otherwise has its rule in `NOT_READING`. */
function orElse(reading: ProgramRule, other: ProgramRule = unproven): ProgramRule {
  return (call) => (reading(call).action === "allow" ? ALLOW : strictest([other(call), unproven(call)]));
}

const NPM_OPTIONS = `${SHARED_OPTIONS} -aglpqsy -Cw= --all --quiet --yes --link --workspaces --ws --package-lock-only
  --include-workspace-root --offline --prefer-offline --prefer-online --prefix= --workspace= --omit= --include=
  --audit-level= --loglevel= --location= --searchlimit=`;
const npmRules = rulesFor(NPM_OPTIONS);
const npm = verbs(
  { reads: NPM_OPTIONS },
  {
    ...NOT_READING,
    "ls list ll la view info show v outdated explain why query search root prefix get whoami ping": npmRules.query,
    // With an operand, `fund` opens a browser.
    fund: npmRules.alone,
    audit: npmRules.audit,
    "config pkg": npmRules.setting,
    "dist-tag dist-tags owner": verbs({}, { "ls list": npmRules.query, "add rm": writes }),
    version: orElse(npmRules.alone, NOT_READING.version),
    "run run-script": orElse(npmRules.alone, writesWith("--fix --write")),
  },
);

const PNPM_OPTIONS = `${SHARED_OPTIONS} -DPgrsw -CF= --recursive --workspace-root --only-projects --no-optional
  --compatible --no-table --filter= --dir= --format= --audit-level=`;
const pnpmRules = rulesFor(PNPM_OPTIONS);
const pnpm = verbs(
  // pnpm looks for the verb knowing only its general options, so another's value could be taken for it.
  { reads: "-gsrw -CF= --global --silent --json --recursive --workspace-root --[no-]color --filter= --dir=" },
  {
    ...NOT_READING,
    "ls list ll la why outdated view info show search root bin": pnpmRules.query,
    audit: pnpmRules.audit,
    "config pkg": pnpmRules.setting,
    licenses: verbs({}, { "list ls": pnpmRules.query }),
    store: verbs({}, { "path status": pnpmRules.query, "add prune": writes }),
  },
);

const YARN_OPTIONS = `${SHARED_OPTIONS} -ARsv --all --recursive --verbose --peers --name-only --dependents --cwd=
  --pattern= --level= --groups= --fields= --severity=`;
const yarnRules = rulesFor(YARN_OPTIONS);
const yarn: ProgramRule = verbs(
  { reads: "-s --silent --json --cwd=" },
  {
    ...NOT_READING,
    "list why info outdated bin versions": yarnRules.query,
    audit: yarnRules.audit,
    config: yarnRules.setting,
    "workspaces licenses": verbs({}, { "list info": yarnRules.query }),
    npm: verbs({}, { "info audit whoami": yarnRules.query, "publish login logout": writes }),
    workspace: (call) => {
      const [name, ...args] = call.args;
      return name?.single && !name.mayBeOption ? yarn({ ...call, args }) : unproven(call);
    },
  },
);

export const NODE_PACKAGES: RuleTable = {
  npm: orAlone("-v", npm),
  pnpm: orAlone("-v", pnpm),
  yarn: orAlone("-v", (call) => (call.args.length === 0 ? writes(call) : yarn(call))),
  bun: orAlone("-v", verbs({ reads: "-g --global --silent --filter= --cwd=" }, NOT_READING)),
  "npx pnpx bunx": runner,
};
