import type { FileName } from "../files/locate.ts";
import type { Snapshot } from "../text/snapshot.ts";
import type { Hunk } from "../text/splice.ts";

/** `before` is what the change was planned on. A file that no longer holds it stops the whole set. */
export type FileChange =
  /** Without `hunks`, the whole file is new text. */
  | { kind: "modify"; file: FileName; before: Snapshot; after: Snapshot; hunks?: readonly Hunk[] }
  /** `overwrites` lets it replace a file that is too large to compare. */
  | { kind: "create"; file: FileName; after: Snapshot; overwrites?: boolean }
  | { kind: "delete"; file: FileName; before: Snapshot }
  /** A folder has no `before`, and goes with all that it holds. `members` are its files that may have anchors. */
  | { kind: "move"; file: FileName; before?: Snapshot; to: FileName; members?: readonly string[] };

/** Changes that are made in order, and all or none. To move a file and change it, list it twice. */
export interface ChangeSet {
  /** Follows "the", as in `edit` or `rename foo -> bar`. */
  title: string;
  files: FileChange[];
  /** Folders to remove afterwards if they are empty, innermost first. */
  emptied?: readonly string[];
}
