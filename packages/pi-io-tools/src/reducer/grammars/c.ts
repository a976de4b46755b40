// gcc and clang write alike, and make, CMake and CTest pass on what they write.
import { Explanation } from "../failed-tests.ts";
import { type Rule, type Run, toolchain } from "../toolchain.ts";

const FILE = String.raw`(?:(?:[A-Z]:|\.*/)[^:]*|[^\s:]+)\.(?:c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|tcc|inl|ipp|m|mm|S)|/[^\s:]*/c\+\+/[^\s:]+`;
const DIAGNOSTIC = new RegExp(String.raw`^((?:${FILE}):\d+(?::\d+)?): ((error|fatal error|warning): .*)`, "m");
const COMMAND =
  /^(?:libtool: \w+: +)?(?:\S*\/)?(?:ccache )?(?:[\w-]+-)?(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?|ar|ranlib)(?:-\d+)? .*(?: -o | -c |\.[ao]\b)/m;
const STEP = /^\[ *\d+(?:%|\/\d+)\] (?:Building|Linking|Built|Generating)|^ {2}(?:CC|CXX|LD|AR|CCLD|CXXLD) {2,}/m;
const SYSTEM_PLACE = /^\/(?:usr|opt|Library|Applications|nix)\//;

export const ctest = toolchain(
  { name: "ctest", family: "testRunner", signature: /^ *\d+\/\d+ Test +#\d+: |^\[={10}\] Running \d+ test/m },
  (run) => [...testRules(run), ...buildRules(run)],
);

export const cBuild = toolchain(
  {
    name: "C build",
    family: "build",
    signature: new RegExp([DIAGNOSTIC, COMMAND, STEP].map(({ source }) => source).join("|"), "m"),
  },
  buildRules,
);

function buildRules(run: Run): Rule[] {
  const { problems, digest } = run;
  /** gcc says where a template was used before it says what is wrong in it. */
  let usedAt: string | undefined;
  const open = (_: string, place: string, message: string, level: string): void => {
    run.close();
    problems.open({ isError: level !== "warning", place, message });
    if (usedAt) problems.note(usedAt);
    usedAt = undefined;
  };
  const context = (line: string): void => {
    if (!SYSTEM_PLACE.test(line)) usedAt = line;
    digest.noise("notes");
  };
  const note = (line: string): void => {
    const isOfUse = !SYSTEM_PLACE.test(line) && !/note: (?: {2}|each undeclared)/.test(line);
    if (isOfUse) problems.note(line);
    else digest.noise("notes");
  };
  return [
    [DIAGNOSTIC, open],
    [/^\S.*:\d+: +(?:recursively )?required (?:from|by) /, context],
    [/^\S.*:\d+: note: /, note],
    [/^ *\d* \|(?: |$)/, () => problems.current !== undefined && digest.noise("source lines")],
    [
      /^\S+: (?:In (?!function `)|At (?:top level|global scope))|^(?:In file included| +) from \S+:\d+[:,]$/,
      "lines of context",
    ],
    [/^\d+ (?:warning|error)s?\b.* generated\.$|^compilation terminated\.$/, "counts for one file"],
    [
      /^(.*?): (undefined reference to .*|multiple definition of .*)/,
      (_, place, message) => open(_, place, message, "error"),
    ],
    [/^(?:collect2|ld|ninja|clang\S*): (?:error|build stopped)/, (line) => run.summary(line, true)],
    [/^g?make(?:\[\d+\])?: \*\*\* /, (line) => run.summary(line, true)],
    [/^g?make(?:\[\d+\])?: (?:Entering|Leaving|Nothing to be|Target .* not remade)/, "lines of make"],
    [COMMAND, () => run.noise("commands")],
    [STEP, () => run.noise("build steps")],
    [
      /^-- (?:Detecting|Check for|Looking for|Performing Test|Found |The \w+ compiler|(?:Configuring|Generating) done)/,
      "lines of CMake's checks",
    ],
  ];
}

function testRules(run: Run): Rule[] {
  const { tests } = run;
  /** What the running GoogleTest case has printed. */
  let log: Explanation | undefined;
  let running = "";
  const endUnfinished = (): void => {
    if (log) tests.open(running, `${running} (did not finish)`, log);
    log = undefined;
  };
  const endCase = (line: string, verdict: string, name: string): void => {
    if (verdict === "FAILED" && log) tests.open(name, line, log);
    else run.digest.noise(verdict === "FAILED" ? "lines that list a failure twice" : "passing lines");
    tests.close();
    log = undefined;
  };
  const endTest = (line: string, name: string, verdict: string): void => {
    endUnfinished();
    if (/^(?:Passed|\*\*\*(?:Skipped|Not Run \(Disabled))/.test(verdict)) run.noise("passing lines");
    else tests.open(name, line.replace(/\.{3,}/, "… "));
    // Tests that end differently have not failed in the same way.
    if (tests.isOpen && !verdict.startsWith("***Failed")) tests.explain(`  ${verdict.replace(/ +[\d.]+ sec$/, "")}`);
  };
  const startTest = (): void => {
    endUnfinished();
    run.noise("progress lines");
  };
  const startCase = (line: string): void => {
    startTest();
    log = new Explanation();
    running = line;
  };
  const total = (line: string, failed: string): void => {
    endUnfinished();
    run.summary(line, failed !== "0");
  };
  return [
    [/^ +Start +\d+: /, startTest],
    [/^ *\d+\/\d+ Test +#\d+: (.*?) \.* *((?:Passed|\*\*\*|Subprocess|Child|Exit).*)/, endTest],
    [/^\d+% tests passed, (\d+) /, total],
    [/^The following tests FAILED:$|^\t *\d+ - .*\((?:Failed|Not Run)\)$/, "lines that list a failure twice"],
    [
      /^(?:Looked in the following|Unable to find executable|(?:\S*\/)?(?:Release|Debug|MinSizeRel|RelWithDebInfo|Deployment|Development)\/\S+$)/,
      "places that CTest looked in",
    ],
    [/^\[ RUN {6}\] /, startCase],
    [/^\[ +(OK|SKIPPED|FAILED) +\] (\S+)/, endCase],
    [/^\[(?:-{10}|={10})\]|^Running main\(\) from /, "progress lines"],
    [/^\[ {2}PASSED {2}\] /, (line) => run.summary(line)],
    [/./, (line) => (log ? log.add(line) : false)],
  ];
}
