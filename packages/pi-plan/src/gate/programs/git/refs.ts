// Commands that list with some arguments and make changes with others.

import { ALLOW, block, confirm, type Ruling } from "../../ruling.ts";
import type { ProgramCall, RuleTable } from "../../shell/call.ts";
import type { ParsedArguments } from "../../shell/options.ts";
import { reads, subcommands, unproven, withOptions, writes } from "../../shell/rules.ts";

const FILTERS = ["--contains", "--no-contains", "--merged", "--no-merged", "--points-at"];
// A filter's commit is optional, and then counts as an operand: harmless, since any filter makes the command list.
const LISTING = `-li --list --ignore-case --sort= --format= --[no-]color=? --[no-]column=? --omit-empty
  ${FILTERS.map((filter) => `${filter}=?`).join(" ")}`;

/** For a command that changes something once it has more than `count` operands. */
function readsUpTo(count: number, { operands, options }: ParsedArguments, call: ProgramCall): Ruling {
  if (operands.length <= count && operands.every(({ single }) => single)) return ALLOW;
  const isCertain = options.every(({ effect }) => effect === "reads") && operands.every(({ single }) => single);
  return isCertain ? block(`${call.name} with these operands makes changes`) : unproven(call);
}

function listsOrCreates(parsed: ParsedArguments, call: ProgramCall): Ruling {
  return parsed.has("-l", "--list", "-n", ...FILTERS) ? ALLOW : readsUpTo(0, parsed, call);
}

const CONFIG_QUERIES = [
  "-l",
  "--list",
  "--get",
  "--get-all",
  "--get-regexp",
  "--get-urlmatch",
  "--get-color",
  "--get-colorbool",
];

const config = withOptions(
  {
    reads: `-z -ft= --fixed-value ${CONFIG_QUERIES.join(" ")} --global --system --local --worktree --file= --blob= --type= --default=
      --bool --int --bool-or-int --path --expiry-date --null --name-only --show-origin --show-scope --[no-]includes`,
    writes: "-e --edit --add --replace-all --unset --unset-all --rename-section --remove-section",
    // After the key, `--get` would be the value to store.
    stopsAtOperand: true,
  },
  (parsed, call) => {
    const first = parsed.operands[0];
    if (parsed.has(...CONFIG_QUERIES) || first?.value === "get" || first?.value === "list") return ALLOW;
    if (first?.value === "edit") return writes(call);
    return first && !first.sketch.includes(".") && parsed.operands.length === 1
      ? unproven(call)
      : readsUpTo(1, parsed, call);
  },
);

const remote = subcommands({
  "(none)": withOptions({}),
  "get-url": reads,
  show: withOptions({ reads: "-n" }, (parsed) =>
    parsed.has("-n") || parsed.operands.length === 0 ? ALLOW : confirm("git remote show contacts the remote"),
  ),
  "add rename remove rm set-head set-branches set-url prune update": writes,
});

const notes = subcommands({
  "(none) list show get-ref": withOptions({}),
  "add append copy edit merge remove prune": writes,
});

const lsRemote = withOptions(
  {
    reads: "-bhqt --heads --branches --tags --refs --symref --quiet --exit-code --get-url --sort=",
    asks: "-o= --upload-pack= --exec= --server-option=",
  },
  ({ operands: [repository] }) =>
    repository && (repository.value === undefined || repository.value.includes("::"))
      ? confirm("git may run a helper program to reach that repository")
      : ALLOW,
);

export const REFS: RuleTable = {
  "ls-remote": lsRemote,
  branch: withOptions(
    {
      reads: `${LISTING} -arvq --all --remotes --verbose --quiet --show-current --[no-]abbrev=?`,
      writes: `-dDmMcCft -u= --delete --move --copy --force --[no-]track=? --set-upstream-to= --unset-upstream
        --edit-description --create-reflog`,
    },
    listsOrCreates,
  ),
  tag: withOptions(
    {
      reads: `${LISTING} -n=?`,
      asks: "-v --verify",
      writes: "-adfse -mFu= --annotate --delete --force --sign --edit --message= --file= --local-user=",
    },
    listsOrCreates,
  ),
  config,
  "symbolic-ref": withOptions(
    { reads: "-q --quiet --short --[no-]recurse", writes: "-d -m= --delete" },
    (parsed, call) => readsUpTo(1, parsed, call),
  ),
  remote: withOptions({ reads: "-v --verbose", stopsAtOperand: true }, ({ operands }, call) =>
    remote({ ...call, args: operands }),
  ),
  notes: withOptions({ reads: "--ref=", stopsAtOperand: true }, ({ operands }, call) =>
    notes({ ...call, args: operands }),
  ),
  replace: withOptions({ reads: "-l --list --format=", writes: "-dfeg --delete --edit --graft" }, listsOrCreates),
};
