import { ALLOW, confirm, strictest } from "../../ruling.ts";
import type { ProgramRule, RuleTable } from "../../shell/call.ts";
import { orAlone, reads, subcommands, withOptions, writes, writesUnless, writesUnlessDry } from "../../shell/rules.ts";
import { HISTORY } from "./history.ts";
import { REFS } from "./refs.ts";
import { WORKTREE } from "./worktree.ts";

/** Settings that only change how output looks. Many others name a program to run. */
const PRESENTATION =
  /^(?:color\.[\w.]+=.*|core\.(?:quotepath|abbrev)=.*|core\.pager=(?:cat)?|pager\.\w+=false|log\.(?:date|decorate)=.*|diff\.(?:renames|renamelimit|algorithm|noprefix|context)=.*|status\.\w+=.*)$/i;

/** Git runs gpg to fill in a placeholder such as `%G?` or `%(signature)`. */
const SIGNATURE_FORMAT = /%(?:G[G?SKFPT]|\(\*?signature)/;

const COMMANDS: RuleTable = {
  ...HISTORY,
  ...REFS,
  ...WORKTREE,
  // None of these has an option that writes or runs a program.
  "status rev-parse merge-base ls-files ls-tree show-ref show-branch name-rev describe cherry count-objects": reads,
  "for-each-ref check-ignore check-attr check-mailmap check-ref-format patch-id stripspace var version": reads,
  "show-index get-tar-commit-id column": reads,
  "add stage mv rm prune prune-packed push": writesUnlessDry,
  "am checkout checkout-index cherry-pick clone commit commit-tree fetch filter-branch filter-repo gc init": writes,
  "maintenance merge mergetool mktag mktree pack-refs pull read-tree rebase repack reset restore revert": writes,
  "switch update-index update-ref update-server-info write-tree fast-import unpack-objects unpack-file": writes,
  "init-db index-pack mailsplit bugreport diagnose": writes,
  "pack-objects": writesUnless(/^--stdout$/),
};

// A lone `-h` prints the command's usage, whatever the command does.
const dispatch = subcommands(
  Object.fromEntries(Object.entries(COMMANDS).map(([names, rule]) => [names, orAlone("-h", rule)])),
);

export const git: ProgramRule = orAlone(
  "-v",
  withOptions(
    {
      reads: `-P -Cc= --no-pager --git-dir= --work-tree= --namespace= --bare --no-optional-locks --no-replace-objects --no-advice
        --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs`,
      asks: "-p --paginate --exec-path=? --config-env=",
      stopsAtOperand: true,
    },
    (parsed, call) => {
      const setting = parsed.valuesOf("-c").find(({ value }) => !PRESENTATION.test(value ?? ""));
      const checksSignatures = parsed.operands.some(({ sketch }) => SIGNATURE_FORMAT.test(sketch));
      return strictest([
        checksSignatures ? confirm("this format makes git run a program to check signatures") : ALLOW,
        setting ? confirm(`git -c ${setting.sketch} can make git run other programs`) : ALLOW,
        dispatch({ ...call, args: parsed.operands }),
      ]);
    },
  ),
);
