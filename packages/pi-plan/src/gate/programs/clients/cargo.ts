import type { ProgramRule } from "../../shell/call.ts";
import { formatter, orAlone, verbs, withOptions, writes, writesWith } from "../../shell/rules.ts";
import { leavesLockFile } from "./lock-file.ts";

const COMMON = "-qv --quiet --verbose --offline --color=";
const OF_PROJECT = `${COMMON} --locked --frozen --manifest-path=`;
const FEATURES = "-F= --features= --all-features --no-default-features";
const leavesLock = leavesLockFile("Cargo.toml", "Cargo.lock");

const dispatch = verbs(
  { reads: COMMON },
  {
    tree: withOptions(
      {
        reads: `${OF_PROJECT} ${FEATURES} -d -efp= -i=? --duplicates --workspace --no-dedupe --invert=? --edges= --format=
          --package= --exclude= --depth= --prune= --prefix= --charset= --target=`,
      },
      leavesLock,
    ),
    metadata: withOptions(
      { reads: `${OF_PROJECT} ${FEATURES} --no-deps --format-version= --filter-platform=` },
      leavesLock,
    ),
    "pkgid locate-project read-manifest verify-project": withOptions({
      reads: `${OF_PROJECT} -p= --workspace --package= --message-format=`,
    }),
    "search info version": withOptions({ reads: `${COMMON} --limit=` }),
    "add remove rm install uninstall update new init fix clean publish yank vendor generate-lockfile": writes,
    fmt: formatter,
    clippy: writesWith("--fix"),
  },
);

export const cargo: ProgramRule = orAlone("-V -vV --list", dispatch);
