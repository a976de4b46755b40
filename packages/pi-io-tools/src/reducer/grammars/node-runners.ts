import { FOREIGN_FRAME } from "../grammar.ts";
import { type Rule, type Run, toolchain } from "../toolchain.ts";

const LIBRARY_FRAMES: Rule[] = [
  [FOREIGN_FRAME, "library stack frames"],
  [/^ +at (?:async )?Promise\.all |^ +(?:› .*node_modules[\\/]|\S.* \(node:)/, "library stack frames"],
];
const TWICE = "lines that list a failure twice";

export const nodeTest = toolchain(
  { name: "node:test", family: "testRunner", signature: /^[ℹ#] duration_ms \d/m },
  (run) => [...LIBRARY_FRAMES, ...tapRules(run), ...specRules(run)],
);

export const mocha = toolchain(
  { name: "mocha", family: "testRunner", signature: /^ {2}\d+ passing \(\d/m },
  mochaRules,
);

export const ava = toolchain(
  { name: "ava", family: "testRunner", signature: /^ {2}\d+ (?:tests? (?:passed|failed)|uncaught exceptions?)$/m },
  avaRules,
);

/** A failure is marked as it ends, and explained after the totals. */
function specRules(run: Run): Rule[] {
  const { tests, digest } = run;
  let isRecap = false;
  let place = "";
  const pass = (): void => {
    isRecap = false;
    run.noise("passing lines");
  };
  const startRecap = (): void => {
    isRecap = true;
  };
  const notePlace = (_: string, where: string): void => {
    place = where;
  };
  const fail = (name: string): void => {
    tests.open(name, `✖ ${name}${place && ` (${place})`}`);
    place = "";
  };
  return [
    [/^\s*[✔﹣▶] /, pass],
    [/^[ℹ#] (fail|cancelled) [1-9]/, (line) => run.summary(line, true)],
    [/^[ℹ#] (?:(?:fail|tests|pass) \d+|(?:skipped|todo) [1-9]\d*)$/, (line) => run.summary(line)],
    [/^[ℹ#] (?:suites|cancelled|skipped|todo|duration_ms) [\d.]+$/, "other totals"],
    [/^✖ failing tests:$/, startRecap],
    [/^test at (\S.*)/, notePlace],
    [/^\s*✖ (.*?)(?: \([\d.]+ms\))?$/, (_, name) => (isRecap ? fail(name) : digest.noise(TWICE))],
    [
      /^ {4}(?:generatedMessage|code: 'ERR_ASSERTION'|actual|expected|operator|diff)\b|^ {2}\}$/,
      () => tests.isOpen && digest.noise("fields of errors"),
    ],
    [/^\S/, (line) => run.outside(line)],
  ];
}

function tapRules(run: Run): Rule[] {
  const { tests, digest } = run;
  return [
    [/^\s*ok \d+ |^\s*not ok \d+ .*# TODO\b/, () => run.noise("passing lines")],
    [/^\s*not ok \d+ - (.*)/, (line, name) => tests.open(name, line.trim())],
    [/^\s*(?:# Subtest: |1\.\.\d+$|TAP version )/, () => run.noise("progress lines")],
    [/^ +(?:---|\.\.\.|(?:error|stack): \|-|(?:duration_ms|type|failureType): \S+)$/, "fields of errors"],
    [/^ +(?:code: 'ERR_\w+'|name: '\w+'|operator: '\w+')$/, () => tests.isOpen && digest.noise("fields of errors")],
    [/^ +location: '(.*)'$/, (_, where) => tests.isOpen && tests.explain(`    at ${where}`)],
  ];
}

/** A failure's heading runs over a line for each suite, and ends with a colon. */
function mochaRules(run: Run): Rule[] {
  const { tests, digest } = run;
  let isRecap = false;
  let title: string[] | undefined;
  const extendTitle = (text: string): void => {
    title?.push(text.trim());
    if (!text.endsWith(":")) return;
    const name = title?.join(" ").slice(0, -1) ?? "";
    tests.open(name, `✖ ${name}`);
    title = undefined;
  };
  const pass = (): void => {
    isRecap = false;
    run.noise("passing lines");
  };
  const total = (line: string, word: string): void => {
    isRecap = word === "failing";
    run.summary(line, isRecap);
  };
  const number = (_: string, text: string): void => {
    title = isRecap ? [] : undefined;
    if (title) extendTitle(text);
    else digest.noise(TWICE);
  };
  return [
    ...LIBRARY_FRAMES,
    [/^ {2}\d+ (passing|pending|failing)\b/, total],
    [/^ +\d+\) (.*)/, number],
    [/./, (line) => title !== undefined && extendTitle(line)],
    [/^ +[✔✓] /, pass],
    [/^ +- |^ {2}[.,!․]+$/, () => !isRecap && digest.noise("progress lines")],
  ];
}

/** Each failure is marked as it ends. Below a rule, its title comes again, above its explanation. */
function avaRules(run: Run): Rule[] {
  const { tests, digest } = run;
  const unexplained = new Set<string>();
  let isRecap = false;
  const explain = (_: string, text: string): boolean => {
    const mark = [...unexplained].find((marked) => marked === text || marked.startsWith(`${text} `));
    if (!isRecap || mark === undefined) return false;
    unexplained.delete(mark);
    tests.open(text, `✘ ${text}`);
    return true;
  };
  const startRecap = (): void => {
    isRecap = true;
    run.close();
  };
  const total = (line: string, words: string): void => {
    for (const mark of unexplained) tests.open(mark, `✘ ${mark}`);
    unexplained.clear();
    isRecap = false;
    run.summary(line, /failed|exception|rejection|pending/.test(words));
  };
  return [
    ...LIBRARY_FRAMES,
    [/^ {2}(?:✔|- \[(?:skip|todo)\]) /, () => run.noise("passing lines")],
    [/^ {2}✘ \[fail\]: (.*)/, (_, mark) => unexplained.add(mark)],
    [/^ {2}─$/, startRecap],
    [/^ {2}\d+ ((?:tests?|hooks?|known|uncaught|unhandled) .*)/, total],
    [/^ {2}(?:Uncaught exception|Unhandled rejection) in /, (line) => tests.open(line.trim(), line)],
    [/^ {3,}\d+: /, () => tests.isOpen && digest.noise("source lines")],
    [/^ {2}(\S.*)/, explain],
  ];
}
