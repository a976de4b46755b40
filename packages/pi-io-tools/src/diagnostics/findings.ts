import type { Checked, CompileError } from "../lsp/client.ts";
import { TextDocument } from "../text/document.ts";

export interface FoundError extends CompileError {
  /** Its line as it was checked, by which it is found again if the file has changed since. */
  source: string;
}

/** What a check has found so far. It grows while the check runs, so that a part can be reported early. */
export class Findings {
  readonly errors: FoundError[] = [];
  readonly checked = new Set<string>();
  /** By reason, which is a clause. */
  readonly unchecked = new Map<string, string[]>();
  /** The servers and commands that did the checking. */
  readonly checkers = new Set<string>();
  /** Those of them that are commands. */
  readonly commands = new Set<string>();

  add(checker: string, paths: readonly string[], result: Checked, textOf: (path: string) => string): void {
    if (result.status === "unchecked") {
      this.skip(paths, result.reason);
      return;
    }
    this.checkers.add(checker);
    for (const path of paths) this.checked.add(path);
    for (const [path, errors] of Map.groupBy(result.errors, (error) => error.path)) {
      const { lines } = new TextDocument(textOf(path));
      for (const error of errors) this.errors.push({ ...error, source: lines[error.line] ?? "" });
    }
  }

  skip(paths: readonly string[], reason: string): void {
    if (paths.length === 0) return;
    const clause = reason.replace(/\.$/, "");
    this.unchecked.set(clause, [...(this.unchecked.get(clause) ?? []), ...paths]);
  }
}
