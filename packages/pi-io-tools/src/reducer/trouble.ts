import { FOREIGN_FRAME } from "./grammar.ts";

// Nearly every line fails these two, so they are kept cheap: one is anchored, the other has only long words.
const MARK =
  /^\s*(?:[✕✖✗✘×●⨯] (?!Console$)|not ok\b|E {3}|npm ERR!)|^(?: {2,}\d+\) \S|CONFLICT \(|g?make\S*: \*\*\* |[a-z.][\w./-]*\.go:\d+:\d+: )/;
const WORD =
  /error|fail|fatal|panic|exception|traceback|fault|denied|killed|abort|timed out|cannot|could not|not found|no such|undefined ref/i;

const PASSING =
  /^\s*(?:[✓✔√] |ok\b|PASS\b|--- PASS|=== RUN|# Subtest: |stdout \| |test result: ok\.)|\s(?:PASSED|XFAIL)(?:\s+\[ *\d+%\])?$| \.\.\. ok$/;
const REPORTED =
  /\b(?:ERROR|FAIL(?:ED|URES?)?|FATAL|PANIC|Killed|Aborted|Traceback|Segmentation fault)\b|(?:Error|Exception)(?::| \[)|\b(?:[Ee]rror|[Ff]atal|panic)(?::|\[| TS\d| {2})|^\s*(?:npm )?(?:[Ee]rror|[Ff]atal|[Ff]ailed)\b|\b[1-9]\d* (?:failed|failing|errors?)\b|panicked at|command not found|"level":"(?:error|fatal)"|level=(?:error|fatal)/;
/** pytest's row of a letter for each test. */
const FAILED_LETTER = /^(?:\S+ )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$/;
const MENTIONED =
  /(?<![\w/.-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|segfault|denied|killed|aborted|timed out|cannot|could not|not found|no such|undefined reference)(?![\w/-]|\.\w)/i;

/** `failure`: the line has the form in which programs report one. `mention`: it only uses such a word. */
export function trouble(line: string): "failure" | "mention" | undefined {
  if (MARK.test(line) || (line.endsWith("%]") && FAILED_LETTER.test(line))) return "failure";
  if (!WORD.test(line) || PASSING.test(line)) return undefined;
  if (REPORTED.test(line)) return "failure";
  return MENTIONED.test(line) ? "mention" : undefined;
}

const FAILED_TEST =
  /^\s*(?:[✕✖✗✘×●⨯] |not ok \d* ?-? ?|\d+\) |--- FAIL: |FAIL(?:ED)?:? +)(.+?)(?: \([\d.]+ ?m?s\))?$|^test (\S+) \.\.\. FAILED$/;

/** Python's unittest, in its progress and in its recap. */
const FAILED_CASE = /^(\w+ \([\w.]+\)) \.\.\. (?:FAIL|ERROR)$|^ERROR: (\w+ \([\w.]+\))$/;

/** The test that a failure's line names, in the forms that runners share. */
export function failedTestName(line: string): string | undefined {
  const match = FAILED_TEST.exec(line) ?? FAILED_CASE.exec(line);
  return match?.[1] ?? match?.[2];
}

/** A row of a coverage table that has nothing to cover, as coverage.py, Istanbul and Go write it. */
export const FULLY_COVERED = /\s100(?:\.0+)?%\s*$|(?:\| +100 +){4}\|\s*$/;
const BOOKKEEPING = /^\s*(?:$|---$|\.\.\.$|duration_ms: |type: '(?:test|suite)'$|=== (?:PAUSE|CONT|NAME) )/;

/** A line that says only that all is well, or nothing. It is the first to go. */
export function isRoutine(line: string): boolean {
  return BOOKKEEPING.test(line) || PASSING.test(line) || FULLY_COVERED.test(line) || FOREIGN_FRAME.test(line);
}

const SAME_SHAPE_LIMIT = 3;
const MAX_SHAPES = 5000;

/** Tells lines that differ only in their numbers from new ones, so that a flood cannot bury the one other failure. */
export class Repeats {
  readonly #seen = new Map<string, number>();

  isRepeat(line: string): boolean {
    const shape = line.slice(0, 200).replace(/\d[\da-f]*/g, "0");
    const count = this.#seen.get(shape) ?? 0;
    if (count >= SAME_SHAPE_LIMIT) return true;
    if (this.#seen.size < MAX_SHAPES) this.#seen.set(Buffer.from(shape).toString(), count + 1);
    return false;
  }
}
