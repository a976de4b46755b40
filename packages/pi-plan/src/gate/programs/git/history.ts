import { ALLOW } from "../../ruling.ts";
import type { ProgramRule, RuleTable } from "../../shell/call.ts";
import type { Syntax } from "../../shell/options.ts";
import { subcommands, unproven, withOptions, writes } from "../../shell/rules.ts";

const DIFF_OPTIONS = `-pusRabwWzDrtc0123 -UMCBXl=? -SGIO= --[no-]patch --unified=? --raw --patch-with-raw --patch-with-stat
  --stat=? --stat-width= --stat-name-width= --stat-graph-width= --stat-count= --numstat --shortstat --dirstat=?
  --dirstat-by-file=? --cumulative --summary --compact-summary --name-only --name-status --submodule=? --[no-]color=?
  --[no-]color-moved=? --color-moved-ws= --color-words=? --word-diff=? --word-diff-regex= --minimal --patience
  --histogram --anchored= --diff-algorithm= --[no-]indent-heuristic --no-renames --find-renames=? --find-copies=?
  --find-copies-harder --break-rewrites=? --irreversible-delete --check --ws-error-highlight= --full-index --binary
  --[no-]abbrev=? --diff-filter= --find-object= --pickaxe-all --pickaxe-regex --[no-]relative=? --text
  --ignore-cr-at-eol --ignore-space-at-eol --ignore-space-change --ignore-all-space --ignore-blank-lines
  --ignore-matching-lines= --ignore-submodules=? --inter-hunk-context= --function-context --exit-code --quiet
  --no-ext-diff --no-textconv --src-prefix= --dst-prefix= --no-prefix --default-prefix --line-prefix=
  --output-indicator-new= --output-indicator-old= --output-indicator-context= --cached --staged --merge-base --no-index
  --base --ours --theirs --cc --root --no-commit-id --stdin --[no-]rename-empty --rotate-to= --skip-to=
  --no-color-moved-ws --ita-invisible-in-index --ita-visible-in-index --combined-all-paths --dd`;

const REVISION_OPTIONS = `-iEFPgmq -nL= --max-count= --skip= --since= --after= --until= --before= --author= --committer=
  --grep= --grep-reflog= --all-match --invert-grep --regexp-ignore-case --basic-regexp --extended-regexp --fixed-strings
  --perl-regexp --[no-]merges --min-parents=? --max-parents=? --first-parent --not --all --branches=? --tags=?
  --remotes=? --glob= --exclude= --reflog --ignore-missing --cherry --cherry-mark --cherry-pick --left-only --right-only
  --left-right --walk-reflogs --merge --boundary --simplify-by-decoration --simplify-merges --full-history --dense
  --sparse --show-pulls --ancestry-path=? --date-order --author-date-order --topo-order --reverse --no-walk=? --do-walk
  --pretty=? --format=? --oneline --[no-]abbrev-commit --encoding= --[no-]expand-tabs=? --[no-]notes=? --date=
  --relative-date --parents --children --graph --show-linear-break=? --count --follow --[no-]decorate=?
  --decorate-refs= --decorate-refs-exclude= --source --[no-]mailmap --[no-]use-mailmap --full-diff --log-size
  --diff-merges= --no-diff-merges --objects --no-object-names --timestamp --header --disk-usage=? --no-show-signature
  --no-commit-header --remove-empty --end-of-options --since-as-filter= --max-age= --min-age= --no-min-parents
  --no-max-parents --exclude-first-parent-only --exclude-hidden= --single-worktree --clear-decorations --show-notes=?
  --bisect --bisect-vars --bisect-all --in-commit-order --objects-edge --unpacked --filter=? --missing=?`;

/** The options of the commands that walk history or show differences, with a command's `own` taking precedence. */
export function history(own = ""): Syntax {
  return {
    reads: `${DIFF_OPTIONS} ${REVISION_OPTIONS} ${own}`,
    asks: "--ext-diff --textconv --show-signature",
    writes: "--output=",
    counts: true,
  };
}

const log: ProgramRule = withOptions(history());

export const HISTORY: RuleTable = {
  "log show whatchanged rev-list diff diff-tree diff-index diff-files": log,
  "range-diff": withOptions(history("--creation-factor= --no-dual-color")),
  shortlog: withOptions(history("-nsec -w=? --numbered --summary --email --committer --group=")),
  "blame annotate": withOptions(
    history(`-lnefk --porcelain --line-porcelain --incremental --show-name --show-number --show-email --show-stats
      --ignore-rev= --ignore-revs-file= --contents= --color-lines --color-by-age --[no-]progress`),
    // In `git blame -- file rev`, the word after the file is read as an option if it looks like one.
    ({ operands }, call) => (operands.slice(1).some(({ sketch }) => sketch.startsWith("-")) ? unproven(call) : ALLOW),
  ),
  // Any other word after `reflog` is a ref to show.
  reflog: (call) => {
    const [first] = call.args;
    if (/^(?:expire|delete|drop|write)$/.test(first?.value ?? "")) return writes(call);
    return first && first.value === undefined ? unproven(call) : log(call);
  },
  grep: withOptions({
    reads: `-aIiwvhHEGPFnlLzocpWqr -ABCefm= --cached --no-index --untracked --[no-]exclude-standard --text --ignore-case
      --recurse-submodules --[no-]recursive --max-depth= --word-regexp --invert-match --full-name --extended-regexp
      --basic-regexp --perl-regexp --fixed-strings --line-number --column --files-with-matches --name-only
      --files-without-match --null --only-matching --count --[no-]color=? --break --heading --show-function
      --function-context --context= --after-context= --before-context= --max-count= --threads= --and --or --not
      --all-match --quiet --no-textconv --no-line-number --no-heading --no-break --no-column`,
    asks: "-O=? --open-files-in-pager=? --textconv",
    counts: true,
  }),
  "cat-file": withOptions({
    reads:
      "-tsepzZ --batch=? --batch-check=? --batch-all-objects --buffer --unordered --follow-symlinks --use-mailmap --batch-command=?",
    asks: "--textconv --filters",
  }),
  "hash-object": withOptions({ reads: "-t= --stdin --stdin-paths --no-filters --literally --path=", writes: "-w" }),
  "verify-pack": withOptions({ reads: "-vs --verbose --stat-only" }),
  fsck: withOptions({
    reads: `--unreachable --[no-]dangling --root --tags --cache --no-reflogs --full --connectivity-only --strict
      --verbose --name-objects --[no-]progress`,
    writes: "--lost-found",
  }),
  "format-patch": withOptions(
    { ...history("-nN --stdout"), writes: "-o= --output= --output-directory=" },
    (parsed, call) => (parsed.has("--stdout") ? ALLOW : writes(call)),
  ),
  archive: withOptions({
    reads: "-lv --list --verbose --format= --prefix= --worktree-attributes",
    asks: "--remote= --exec=",
    writes: "-o= --output=",
    counts: true,
  }),
  // With two commits it writes the merged tree into the repository; the old form with three only prints.
  "merge-tree": withOptions({ reads: "--trivial-merge", asks: "--write-tree" }, ({ operands }, call) =>
    operands.length === 3 && operands.every(({ single }) => single) ? ALLOW : unproven(call),
  ),
  "fast-export": withOptions({ reads: "--all --no-data --full-tree --anonymize", writes: "--export-marks=" }),
  "commit-graph multi-pack-index refs": subcommands({
    "verify list exists": withOptions({}),
    "write expire repack migrate": writes,
  }),
  bundle: subcommands({ "create unbundle": writes, "verify list-heads": withOptions({ reads: "-q --quiet" }) }),
};
