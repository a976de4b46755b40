import type { Rule } from "../../shell/call.ts";
import { orAlone, reads, subcommands, withOptions, writes } from "../../shell/rules.ts";
import { ALLOW, confirm, strictest } from "../../verdict.ts";
import { HISTORY } from "./history.ts";
import { REFS } from "./refs.ts";
import { WORKTREE } from "./worktree.ts";

/** Settings that only change how output looks. Many others name a program to run. */
const PRESENTATION =
  /^(?:color\.[\w.]+=.*|core\.(?:quotepath|abbrev)=.*|core\.pager=(?:cat)?|pager\.\w+=false|log\.(?:date|decorate)=.*|diff\.(?:renames|renamelimit|algorithm|noprefix|context)=.*|status\.\w+=.*)$/i;

const dispatch = subcommands({
  ...HISTORY,
  ...REFS,
  ...WORKTREE,
  // None of these has an option that writes or runs a program.
  "status rev-parse merge-base ls-files ls-tree show-ref show-branch name-rev describe cherry count-objects": reads,
  "for-each-ref check-ignore check-attr check-mailmap check-ref-format patch-id stripspace var version": reads,
  "add am checkout checkout-index cherry-pick clone commit commit-tree fetch filter-branch filter-repo gc init": writes,
  "maintenance merge mergetool mktag mktree mv pack-refs prune pull push read-tree rebase repack reset restore": writes,
  "revert rm stage switch update-index update-ref update-server-info write-tree fast-import unpack-objects": writes,
});

export const git: Rule = orAlone(
  "-v",
  withOptions(
    {
      reads: `-P -Cc= --no-pager --git-dir= --work-tree= --namespace= --bare --no-optional-locks --no-replace-objects
        --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs`,
      asks: "-p --paginate --exec-path=? --config-env=",
      stopsAtOperand: true,
    },
    (parsed, call) => {
      const setting = parsed.valuesOf("-c").find(({ value }) => !PRESENTATION.test(value ?? ""));
      return strictest([
        setting ? confirm(`git -c ${setting.sketch} can make git run other programs`) : ALLOW,
        dispatch({ ...call, args: parsed.operands }),
      ]);
    },
  ),
);
