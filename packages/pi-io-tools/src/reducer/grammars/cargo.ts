import { type Rule, type Run, toolchain } from "../toolchain.ts";
import { snippetRules } from "./snippets.ts";

const PROGRESS =
  /^ +(?:Compiling|Checking|Downloading|Downloaded|Updating|Locking|Adding|Fresh|Blocking|Documenting) /m;
const LIBRARY_FRAME = /^ +\d+: +(?:0x\w+ - )?<?(?:std|core|alloc|test|__rustc|rust_begin|fn\(\))|^ +at \/rustc\//;

export const cargoTest = toolchain(
  { name: "cargo test", family: "testRunner", signature: /^running \d+ tests?\r?$/m },
  (run) => [...testRules(run), ...buildRules(run)],
);

export const cargoBuild = toolchain(
  { name: "cargo", family: "build", signature: new RegExp(`${PROGRESS.source}\\S+ v\\d|^ +--> \\S+\\.rs:\\d`, "m") },
  buildRules,
);

function buildRules(run: Run): Rule[] {
  const { problems } = run;
  const open = (message: string, level: string): void => {
    run.close();
    problems.open({ isError: level === "error", place: "", message });
  };
  return [
    [PROGRESS, () => run.noise("progress lines")],
    [/^ +Finished |^warning: .* generated \d+ warning/, (line) => run.summary(line)],
    [/^error: (?:could not compile|test failed|\d+ targets? failed|aborting due)/, (line) => run.summary(line, true)],
    [/^(error|warning)(?:\[\w+\])?: /, open],
    [
      /^(?:Some errors have detailed|For more information about) |^ += note: +"|^ += \w+: (?:for further|`#\[|`-D|to override)/,
      "hints",
    ],
    [/^ {2}cargo::?(?!warning|error)[\w-]+=/, "directives of build scripts"],
    [/^ +(?:= |>>> )|^(?:help|note): /, (line) => problems.current !== undefined && problems.note(line)],
    ...snippetRules(run),
  ];
}

/** A failed test is listed as it ends, explained after all have ended, and then listed again. */
function testRules(run: Run): Rule[] {
  const { tests, digest } = run;
  /** Listed, and not explained: it printed nothing, or its output was not captured. */
  const unexplained = new Set<string>();
  let isListing = false;
  const explain = (line: string, name: string): void => {
    unexplained.delete(name);
    isListing = false;
    tests.open(name, line);
  };
  const startList = (): void => {
    isListing = true;
    run.noise("lines that list a failure twice");
  };
  const end = (line: string, verdict: string): void => {
    for (const name of unexplained) tests.open(name, `test ${name} ... FAILED`);
    unexplained.clear();
    isListing = false;
    run.summary(line, verdict !== "ok");
  };
  return [
    [/^test .* \.\.\. (?:ok|ignored\b.*)$|^[.i]+(?: \d+\/\d+)?$/, "passing lines"],
    [/^test (.*?)(?: - should panic)? \.\.\. FAILED$/, (_, name) => unexplained.add(name)],
    [/^---- (.*) stdout ----$/, explain],
    [/^failures:$/, startList],
    [/^ {4}\S/, () => isListing && digest.noise("lines that list a failure twice")],
    [/^test result: (\w+)/, end],
    [/^error: test (failed)/, end],
    [/^running \d+ tests?$|^ +(?:Running|Doc-tests) /, () => run.noise("progress lines")],
    [LIBRARY_FRAME, "library stack frames"],
    [/^note: (?:run with|Some details are omitted)|^stack backtrace:$/, "hints"],
    [/./, (line) => tests.isOpen && tests.explain(line)],
  ];
}
