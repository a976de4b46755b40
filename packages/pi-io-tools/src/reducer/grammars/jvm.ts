import { type Rule, type Run, toolchain } from "../toolchain.ts";

const LIBRARY_FRAME =
  /^(?:\[ERROR\])?\s+(?:at (?:\S*\/)?(?:java|javax|jdk|sun|com\.sun|junit|groovy|kotlin|worker\.org\.gradle|org\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|gradle|codehaus|apache\.maven|springframework))\.|\.\.\. \d+ more$)/;

export const maven = toolchain(
  {
    name: "maven",
    family: "build",
    signature: /\[INFO\] (?:BUILD (?:SUCCESS|FAILURE)|Scanning for projects)|^\[ERROR\] Failed to execute goal/m,
  },
  mavenRules,
);

export const gradle = toolchain(
  { name: "gradle", family: "build", signature: /^BUILD (?:SUCCESSFUL|FAILED) in \d/m },
  gradleRules,
);

function mavenRules(run: Run): Rule[] {
  const { tests, problems } = run;
  let isRecap = false;
  const open = (_: string, level: string, place: string, message: string): void =>
    problems.open({ isError: level === "ERROR", place, message });
  const startRecap = (): void => {
    // Older versions explain a failure only here.
    isRecap = tests.count > 0;
    run.noise("lines that list a failure twice");
  };
  const total = (line: string, level: string): void => {
    isRecap = false;
    run.summary(line, level === "ERROR");
  };
  return [
    [LIBRARY_FRAME, "library stack frames"],
    [/^\[\w+\] Tests run: .* Time elapsed: /, () => run.noise("counts for one class")],
    [/^\[(\w+)\] Tests run: /, total],
    [
      /^\[ERROR\] (\S.*?) +(?:-- )?Time elapsed: .* <<< (?:FAILURE|ERROR)!$/,
      (_, name) => tests.open(name, `[ERROR] ${name}`),
    ],
    [/^\[ERROR\] (?:Failures|Errors): *$/, startRecap],
    [/^\[ERROR\] {3}/, () => isRecap && run.noise("lines that list a failure twice")],
    [/^\[(ERROR|WARNING)\] (.+?:\[\d+(?:,\d+)?\]) (.*)/, open],
    [
      /^(?:\[(?:ERROR|WARNING)\])? {2,}(\S.*)/,
      (_, text) => problems.current !== undefined && problems.note(`  ${text}`),
    ],
    [/^\[INFO\] BUILD (\w+)/, (line, verdict) => run.summary(line, verdict !== "SUCCESS")],
    [/^\[ERROR\] Failed to execute goal/, (line) => run.summary(line, true)],
    [
      /^\[ERROR\] *(?:$|To see the full|Re-run Maven|For more information|(?:-> )?\[Help|Please refer to|COMPILATION ERROR)/,
      () => run.noise("hints"),
    ],
    [/^\[INFO\] .* \.+ (?:FAILURE|SKIPPED)/, (line) => run.summary(line)],
    [/^(?:\[INFO\] )?(?:Download(?:ing|ed) from |Progress \()/, "downloads"],
    [
      /^\[INFO\] *(?:$|-|Running |Building |Scanning |Compiling |Copying |Recompiling |Changes detected|Nothing to compile|No sources|skip non|Using |Results:|T E S T S|Total time|Finished at|from \S*pom\.xml|.* \.+ SUCCESS)/,
      () => run.noise("progress lines"),
    ],
    [/^\[\w+\] /, (line) => run.outside(line)],
  ];
}

function gradleRules(run: Run): Rule[] {
  const { tests, problems, digest } = run;
  /** javac quotes the source line straight after its message. */
  let quotedAt = 0;
  const open = (_: string, place: string, message: string, level: string): void => {
    run.close();
    problems.open({ isError: level === "error", place, message });
    quotedAt = digest.at + 1;
  };
  return [
    [LIBRARY_FRAME, "library stack frames"],
    [/^\S.* > .* (?:PASSED|SKIPPED|STARTED)$/, () => run.noise("passing lines")],
    [/^(\w.* > .*) FAILED$/, (line, name) => tests.open(name, line)],
    [/^> Task \S+(?: (?!FAILED)\S+)?$/, () => run.noise("tasks")],
    [/^\s*(\S.*\.java:\d+): ((error|warning): .*)/, open],
    [
      /^([ew]): (?:file:\/\/)?(\S+:\d+:\d+) (.*)/,
      (_, level, place, message) => problems.open({ isError: level === "e", place, message }),
    ],
    [/^ +\^$/, "source lines"],
    [/./, () => digest.at === quotedAt && digest.noise("source lines")],
    [
      /^ +((?:symbol|location|required|found|reason): .*)/,
      (_, text) => problems.current !== undefined && problems.note(`  ${text}`),
    ],
    [/^BUILD (SUCCESSFUL|FAILED) /, (line, verdict) => run.summary(line, verdict === "FAILED")],
    [/^\d+ tests? completed/, (line) => run.summary(line)],
    [
      /^\* Try:|^> (?:Run with|Get more help)|^(?:Consider enabling|\[Incubating\]|To honour the JVM|Daemon will be)/,
      () => run.noise("hints"),
    ],
    [/^\S/, (line) => run.outside(line)],
  ];
}
