import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { git, testRepo } from "pi-workbench-tooling/testkit";
import { describe, expect, test, vi } from "vitest";
import { discoverBranches } from "../src/commands/branches.ts";
import { FLAGS, reasonToRefuse } from "../src/commands/flags.ts";
import { specOf } from "../src/commands/registry.ts";
import { buildRequest } from "../src/commands/request.ts";
import { parseSlash } from "../src/commands/slash.ts";
import { History } from "../src/history/history.ts";
import { ISSUE_TYPES, typeOfKey } from "../src/reports/issue-types.ts";
import { timeoutMsFor } from "../src/runner/environment.ts";
import { complete } from "../src/surfaces/completion.ts";
import { COMMAND_NAMES, type CommandName } from "../src/tool.ts";
import { LAUNCHERS } from "./support/project.ts";

const cwd = testRepo({ "src/a.ts": "", "fix/b.ts": "" });

async function invocations(input: string) {
  const parsed = parseSlash(input);
  if (parsed.kind !== "call") throw new Error(`${input} is ${parsed.kind}`);
  return (await buildRequest(parsed.call, cwd)).invocations.map((words) => words.join(" "));
}

describe("the registry against Fallow's capabilities", () => {
  const [latest, oldest] = LAUNCHERS.map(([, bin]) =>
    JSON.parse(readFileSync(join(realpathSync(bin), "../../capabilities.json"), "utf8")),
  );
  // Fallow does not list aliases, nor the flags of nested subcommands. The first is ours.
  const UNLISTED = ["--unfold", "--base", "--candidates", "--verdicts", "--require-verdict-for-each-candidate"];

  test.each(COMMAND_NAMES.filter((name) => name !== "page" && name !== "coverage-analyze"))("%s", (name) => {
    const { prefix, flags } = specOf(name);
    const subcommands = name === "issues" ? ["security"] : prefix.slice(0, 1);
    for (const capabilities of [latest, oldest]) {
      const commands = capabilities.commands.filter((command) => subcommands.includes(command.name));
      expect(commands).toHaveLength(subcommands.length);
      const known = [...commands.flatMap((command) => command.flags), ...capabilities.global_flags];
      for (const flag of [...FLAGS[flags].values()].filter(({ name }) => !UNLISTED.includes(name))) {
        const theirs = known.find(({ name }) => name === flag.name);
        if (capabilities === latest) expect(theirs, flag.name).toBeDefined();
        // Were a switch taken for a flag with a value, that value could smuggle a subcommand in.
        if (theirs) expect(theirs.type === "bool", flag.name).toBe(flag.value === undefined);
        if (capabilities === latest && Array.isArray(flag.value)) expect(flag.value).toEqual(theirs.possible_values);
      }
    }
  });

  test("every result key maps to its issue type", () => {
    const keyed = latest.issue_types.filter((type) => type.result_key && type.command === "dead-code");
    expect(keyed.map((type) => typeOfKey(type.result_key))).toEqual(keyed.map((type) => type.id));
    const ids = latest.issue_types.map((type) => type.id);
    expect([...ISSUE_TYPES].filter((type) => !ids.includes(type))).toEqual([]);
  });
});

test.each([
  ["", ["", "security"]],
  ["run --score --surface -w app", ["--score --workspace app", "security --surface --workspace app"]],
  ["--changed-since=main", ["--changed-since main", "security --changed-since main"]],
  ["pr", ["audit --base main --gate new-only"]],
  ["--unfold", ["", "security"]],
  ["pr --base v1 --gate all", ["audit --base v1 --gate all"]],
  ["check-changed", ["--changed-since main"]],
  ["architecture @src/a.ts --config @rc.json b.ts", ["guard src/a.ts b.ts --config @rc.json"]],
  ["guard @-ofile.ts", ["guard ./-ofile.ts"]],
  ["guard src/a.ts", ["guard src/a.ts"]],
  ["trace-export src/a.ts name", ["dead-code --trace src/a.ts:name"]],
  ["trace-clone src/a.ts:12:a1b", ["dupes --trace src/a.ts:12"]],
  ["health --format json --quiet", ["health"]],
  ["fix", ["fix --dry-run --no-create-config"]],
  ["fix --yes", ["fix --yes --no-create-config"]],
  ["inspect --file @src/a.ts", ["inspect --file src/a.ts"]],
  ["inspect --symbol @src/a.ts:name", ["inspect --symbol src/a.ts:name"]],
  ["dupes --no-fragments", ["dupes --no-fragments"]],
  ["all --trend-from s.json --dupes-ignore-symlinks", ["--trend-from s.json --dupes-ignore-symlinks"]],
  ["flags --retirement --reason test-only", ["flags --retirement --reason test-only"]],
  ["trace --path @src/a.ts b.ts --eager-only", ["trace --path src/a.ts b.ts --eager-only"]],
  ["trace --dependency react --sites", ["trace --dependency react --sites"]],
  ["all fix", [join(cwd, "fix")]],
  ["coverage analyze --runtime-coverage cov", ["coverage analyze --runtime-coverage cov"]],
])("/fallow %s", async (input, expected) => {
  expect(await invocations(input)).toEqual(expected);
});

test.each([
  ["all --production init", /subcommand cannot be passed/],
  ["all fix --yes", /Only fix-apply writes/],
  ["fix --dry-run --yes", /Only fix-apply writes/],
  ["fix --yes --dry-run", /not on the allowlist/],
  ["workspaces init", /takes only flags/],
  ["similar-code status setup", /Usage: similar-code status/],
  ["all -- init", /not on the allowlist/],
  ["all -qo x", /not on the allowlist|takes no value/],
  ["all --changed-since --output-file=x", /needs a value/],
  ["health --save-snapshot", /writes a file/],
  ["dupes --output-file=x", /writes a file/],
  ["all --allow-remote-extends", /network/],
  ["all --format sarif", /JSON/],
  ["issues --file-scores", /use dead-code, dupes, health or security/],
  ["coverage setup", /not a \/fallow subcommand/],
  ["coverage analyze", /--runtime-coverage/],
  ["dead-code --file src/typo.ts", /--file needs a file/],
  ["security --file src", /--file needs a file/],
  ["dead-code src fix", /one path at most/],
  ["dead-code --summary", /detail "summary"/],
  ["trace --path src/a.ts", /Usage: trace --path FROM TO/],
  ["trace --dependency react fix", /with no symbol/],
  ["audit --walkthrough", /audit --brief/],
  ["inspect src/a.ts", /Usage: inspect --file FILE/],
  ["architecture", /Usage: architecture FILE/],
  ["trace-export src/a.ts", /FILE:SYMBOL/],
])("/fallow %s is refused", async (input, reason) => {
  await expect(invocations(input)).rejects.toThrow(reason);
});

test("no arguments make a read-only command write", async () => {
  const words = [
    "fix",
    "init",
    "setup",
    "--yes",
    "--",
    "-o",
    "-ox",
    "-qo",
    "--save-baseline",
    "--production",
    "--config",
    "--top",
    "-w",
    "--cloud",
    "src",
    "status",
  ];
  const readOnly = COMMAND_NAMES.filter((name) => name !== "fix-apply" && name !== "pr" && name !== "check-changed");
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom<CommandName>(...readOnly),
      fc.array(fc.constantFrom(...words), { maxLength: 4 }),
      async (command, args) => {
        const request = await buildRequest({ command, args }, cwd).catch(() => undefined);
        for (const invocation of request?.invocations ?? []) {
          expect(
            invocation.filter((word) => /^-[^-]|^--$/.test(word) || (word.startsWith("--") && reasonToRefuse(word))),
          ).toEqual([]);
          if (specOf(command).operand !== "scope") continue;
          const own = invocation.slice(specOf(command).prefix.length);
          expect(
            own.filter(
              (word, index) =>
                /^(?:fix|init|setup)$/.test(word) && !["--config", "--top", "--workspace"].includes(own[index - 1]),
            ),
          ).toEqual([]);
        }
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test.each(["run", "rerun", "history", "undo", "about", "fix-apply", "similar-code", "nonsense", "'open"])(
  "a default of %s is refused",
  (configured) => {
    expect(() => parseSlash("", configured)).toThrow(/PI_FALLOW_DEFAULT_COMMAND is refused/);
    expect(parseSlash("dupes", configured)).toEqual({ kind: "call", call: { command: "dupes", args: [] } });
  },
);

test("similar-code gets fifteen minutes, unless a limit is given", () => {
  expect([timeoutMsFor("similar-code"), timeoutMsFor("all"), timeoutMsFor("similar-code", 2)]).toEqual([
    900_000, 300_000, 2000,
  ]);
});

test("a bad FALLOW_TIMEOUT_SECS is named", () => {
  vi.stubEnv("FALLOW_TIMEOUT_SECS", "soon");
  expect(() => timeoutMsFor("issues")).toThrow(
    'FALLOW_TIMEOUT_SECS must be a number of seconds above 0, but is "soon"',
  );
  vi.unstubAllEnvs();
});

describe("completion", () => {
  const known = { project: { cwd, branches: [] }, history: new History() };
  const values = (typed: string) => complete(typed, known)?.map((item) => item.value);

  test.each([
    ["dup", ["dupes"]],
    ["health --file-s", ["health --file-scores"]],
    ["run --sur", ["run --surface"]],
    ["audit --gate ", ["audit --gate new-only", "audit --gate all"]],
    ["security --gate=newl", ["security --gate=newly-reachable"]],
    ["pr --base HEAD~", ["pr --base HEAD~1"]],
    ["similar-code s", ["similar-code status"]],
    ["history co", ["history compare"]],
    ["explain unused-exp", ["explain unused-export"]],
    ["trace", undefined],
    ["health --top ", undefined],
    ["dupes --save", undefined],
    ["'", undefined],
  ])("%s", (typed, expected) => {
    expect(values(typed)).toEqual(expected);
  });

  test("offers every command, and the branches that were discovered beforehand", async () => {
    expect(values("")).toEqual(expect.arrayContaining([...COMMAND_NAMES, "guard", "rerun"]));
    git(cwd, "branch", "topic/x");
    expect(values("pr --base top")).toBeUndefined();
    await discoverBranches(known.project, new AbortController().signal);
    expect(values("pr --base top")).toEqual(["pr --base topic/x"]);
  });
});
