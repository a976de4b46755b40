import { Explanation } from "../failed-tests.ts";
import { type Rule, type Run, toolchain } from "../toolchain.ts";

const DIAGNOSTIC = /^(?:vet: )?(\S+\.go:\d+:\d+): (.*)/m;
const LIBRARY_CALL = /^\s*(?:created by )?(?:testing|runtime|reflect|time|sync)\.|^\s*(?:panic|main\.main)\(/;
const MAX_RUNNING = 2000;

export const goTest = toolchain(
  { name: "go test", family: "testRunner", signature: /^(?:=== RUN {3}|--- FAIL: |(?:ok {2}|FAIL)\t\S+[\t ])/m },
  (run) => [...testRules(run), ...buildRules(run)],
);

export const goBuild = toolchain({ name: "go", family: "build", signature: DIAGNOSTIC }, buildRules);

function buildRules(run: Run): Rule[] {
  const { problems } = run;
  return [
    [DIAGNOSTIC, (_, place, message) => problems.open({ isError: true, place, message })],
    [/^\t/, (line) => problems.current !== undefined && problems.note(line)],
    [/^# \[?[\w./-]+\]?(?: \[.*\])?$/, "package headings"],
    [/^go: downloading /, "downloads"],
  ];
}

/** With -v, a test's log comes before its verdict, and the logs of parallel tests take turns. */
function testRules(run: Run): Rule[] {
  const { tests, digest } = run;
  const logs = new Map<string, Explanation>();
  let speaker: Explanation | undefined;
  let isLibraryFrame = false;
  const end = (name: string): Explanation | undefined => {
    const log = logs.get(name);
    logs.delete(name);
    speaker = undefined;
    return log;
  };
  const turnTo = (_: string, name: string): void => {
    run.noise("progress lines");
    speaker = logs.get(name) ?? new Explanation();
    if (logs.size < MAX_RUNNING) logs.set(name, speaker);
  };
  const pass = (_: string, name: string): void => {
    run.noise("passing lines");
    for (let left = end(name)?.count ?? 0; left > 0; left--) digest.noise("log lines of passing tests");
  };
  const passPackage = (line: string): void => {
    run.close();
    digest.spare("passing packages", line);
  };
  /** A test that never got a verdict was running when its process died. */
  const finishPackage = (line: string): void => {
    for (const [name, log] of logs) if (log.count > 0) tests.open(name, `--- Unfinished: ${name}`, log);
    logs.clear();
    speaker = undefined;
    run.summary(line, true);
  };
  const frame = (line: string): boolean => {
    const isOwnPlace = /^\s+\S+\.(?:go|s):\d+(?: \+0x\w+)?$/.test(line);
    if (!isOwnPlace) isLibraryFrame = LIBRARY_CALL.test(line);
    if (isLibraryFrame) digest.noise("library stack frames");
    return isLibraryFrame;
  };
  return [
    [/^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)/, turnTo],
    [/^\s*--- (?:PASS|SKIP): (\S+)/, pass],
    [/^\s*--- FAIL: (\S+)/, (line, name) => tests.open(name, line.trim(), end(name))],
    [/^FAIL\s+\S/, finishPackage],
    [/^(?:PASS|FAIL|exit status \d+)$|^coverage: /, () => run.noise("bare verdicts")],
    [/^ok {2}\t/, passPackage],
    [/^\? {3}\t/, "packages without tests"],
    [/^(?:panic|fatal error): /, (line) => !tests.isOpen && tests.open(line, line, new Explanation())],
    [/^goroutine \d+ \[|^={18}$/, "stack headings"],
    [/./, frame],
    [/^(?!\S+\.go:\d+:\d+: |# )/, (line) => !tests.isOpen && speaker !== undefined && speaker.add(line)],
  ];
}
