import type { Digest } from "./digest.ts";
import { FailedTests } from "./failed-tests.ts";
import type { Grammar } from "./grammar.ts";
import { Problems } from "./problems.ts";

/** What the rules of a toolchain's grammar write to. */
export class Run {
  readonly digest: Digest;
  readonly tests: FailedTests;
  readonly problems: Problems;
  #hasFailed = false;

  constructor(digest: Digest) {
    this.digest = digest;
    this.tests = new FailedTests(digest);
    this.problems = new Problems(digest);
  }

  get hasFailed(): boolean {
    return this.#hasFailed || this.tests.count > 0 || this.problems.errors > 0;
  }

  /** The tool's own verdict or count. It ends whatever was being read. */
  summary(line: string, isFailure = false): void {
    this.close();
    this.#hasFailed ||= isFailure;
    this.digest.summary(line);
  }

  noise(label: string): void {
    this.close();
    this.digest.noise(label);
  }

  /** A line that no rule knows explains the failed test that is being read, if there is one. */
  other(line: string): void {
    this.problems.close();
    if (this.tests.isOpen) this.tests.explain(line);
    else this.digest.other(line);
  }

  /** A line that belongs to no test and no diagnostic. */
  outside(line: string): void {
    this.close();
    this.digest.other(line);
  }

  close(): void {
    this.tests.close();
    this.problems.close();
  }
}

/** The first rule whose pattern matches takes the line, unless it returns false. A text is the label of noise. */
export type Rule = readonly [pattern: RegExp, action: string | ((line: string, ...groups: string[]) => unknown)];

/** A grammar for tools whose output is diagnostics and failed tests. `rulesFor` is called once for each output. */
export function toolchain(about: Omit<Grammar, "start">, rulesFor: (run: Run) => Rule[]): Grammar {
  return {
    ...about,
    start(digest) {
      const run = new Run(digest);
      const rules = rulesFor(run);
      const takes = (line: string, [pattern, action]: Rule): boolean => {
        const match = pattern.exec(line);
        if (!match) return false;
        if (typeof action === "string") digest.noise(action);
        return typeof action === "string" || action(line, ...match.slice(1).map((group) => group ?? "")) !== false;
      };
      return {
        read(line) {
          if (line.trim() && !rules.some((rule) => takes(line, rule))) run.other(line);
        },
        finish() {
          run.tests.finish();
          run.problems.finish();
          return run.hasFailed ? "failed" : "passed";
        },
      };
    },
  };
}
