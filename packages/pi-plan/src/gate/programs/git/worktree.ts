import { ALLOW, strictest } from "../../ruling.ts";
import type { RuleTable } from "../../shell/call.ts";
import { reads, subcommands, unproven, withOptions, writes } from "../../shell/rules.ts";
import { history } from "./history.ts";

const submodule = subcommands({
  "(none) status summary": withOptions({ reads: "-n= --cached --recursive --files --summary-limit=" }),
  "add init deinit update sync set-url set-branch absorbgitdirs": writes,
  foreach: withOptions({ reads: "--recursive", stopsAtOperand: true }, ({ operands }, call) =>
    strictest([unproven(call), call.runScript(operands.map(({ sketch }) => sketch).join(" "))]),
  ),
});

export const WORKTREE: RuleTable = {
  stash: subcommands({
    // These drop a `--` before they pass their arguments on to `git log` and `git diff`.
    "list show": withOptions(history("--include-untracked --only-untracked"), ({ operands }, call) =>
      operands.some(({ mayBeOption }) => mayBeOption) ? unproven(call) : ALLOW,
    ),
    "(none) push save pop apply drop clear branch create store import": writes,
  }),
  worktree: subcommands({ list: reads, "add move remove prune lock unlock repair": writes }),
  submodule: withOptions({ reads: "-q --quiet --cached", stopsAtOperand: true }, ({ operands }, call) =>
    submodule({ ...call, args: operands }),
  ),
  "sparse-checkout": subcommands({ list: reads, "init set add reapply disable": writes }),
  bisect: subcommands({ "log terms": reads, "start good bad new old skip reset replay run": writes }),
  rerere: subcommands({ "status diff remaining": withOptions({}), "(none) clear forget gc": writes }),
  "merge-file": withOptions(
    { reads: "-pq -L= --stdout --quiet --diff3 --zdiff3 --ours --theirs --union" },
    (parsed, call) => (parsed.has("-p", "--stdout") ? ALLOW : writes(call)),
  ),
  "interpret-trailers": withOptions({ reads: "--parse --only-trailers --only-input --unfold", writes: "--in-place" }),
  lfs: subcommands({ "install uninstall fetch pull push checkout prune untrack": writes }),
  subtree: subcommands({ "add merge pull push split": writes }),
  clean: withOptions({ reads: "-ndfqxX -e= --dry-run --force --quiet --exclude=" }, (parsed, call) =>
    parsed.has("-n", "--dry-run") ? ALLOW : writes(call),
  ),
  apply: withOptions(
    {
      reads: `-vRz3 -pC= --check --stat --numstat --summary --verbose --reverse --cached --index --3way --recount
        --whitespace= --directory= --include= --exclude= --ignore-whitespace`,
      writes: "--apply --reject --build-fake-ancestor=",
    },
    (parsed, call) => (parsed.has("--check", "--stat", "--numstat", "--summary") ? ALLOW : writes(call)),
  ),
};
