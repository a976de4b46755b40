import { type Rule, type Run, toolchain } from "../toolchain.ts";
import { snippetRules } from "./snippets.ts";

const RUFF_CODE = String.raw`(?:[A-Z]+\d+|[a-z]+(?:-[a-z]+)+:) .*`;
const RUFF_LINE = new RegExp(String.raw`^(\S.*\.(?:pyi?|ipynb)(?::cell \d+)?:\d+:\d+): (${RUFF_CODE})`, "m");
const MYPY_LINE = /^(\S.*?\.pyi?:\d+(?::\d+)*): (error:.*)/m;

export const ruff = toolchain(
  { name: "ruff", family: "lint", signature: new RegExp(`${RUFF_LINE.source}|^${RUFF_CODE}\\r?\\n +--> `, "m") },
  ruffRules,
);

export const mypy = toolchain({ name: "mypy", family: "lint", signature: MYPY_LINE }, mypyRules);

export const pip = toolchain(
  {
    name: "pip",
    family: "packageManager",
    signature: /^(?:Collecting \S|Requirement already satisfied: |Successfully installed \S)/m,
  },
  pipRules,
);

function ruffRules(run: Run): Rule[] {
  const { problems } = run;
  return [
    [RUFF_LINE, (_, place, message) => problems.open({ isError: true, place, message })],
    [new RegExp(`^${RUFF_CODE}`), (message) => problems.open({ isError: true, place: "", message })],
    [/^Found \d+ errors?|^\[\*\] \d+ fixable|^No fixes available/, (line) => run.summary(line)],
    [/^ *(?:= )?(?:help|note): /, () => problems.current !== undefined && run.digest.noise("hints")],
    ...snippetRules(run),
  ];
}

function mypyRules(run: Run): Rule[] {
  const { problems, digest } = run;
  const isInProblem = (): boolean => problems.current !== undefined;
  /** With --pretty a long message is wrapped, and its code comes last. */
  const continueMessage = (line: string): boolean => {
    const { current } = problems;
    if (!current || /\[[\w-]+\]$/.test(current.message) || current.message.length > 1000) return false;
    current.message += ` ${line}`;
    return true;
  };
  return [
    [MYPY_LINE, (_, place, message) => problems.open({ isError: true, place, message })],
    [/^\S.*?\.pyi?(?::\d+)*: (note: (?!Revealed type).*)/, (_, text) => isInProblem() && problems.note(`  ${text}`)],
    [/^Found \d+ errors? in |^Success: /, (line) => run.summary(line)],
    [/^ {4}/, () => isInProblem() && digest.noise("source lines")],
    [/^\S/, continueMessage],
  ];
}

function pipRules(run: Run): Rule[] {
  return [
    [/^Requirement already satisfied: /, "satisfied requirements"],
    [/^ *(?:Collecting|Downloading|Using cached|Obtaining dependency) |^ +[━╸╺]+ /, "downloads"],
    [/^Successfully (?:installed|built) /, (line) => run.summary(line)],
    // pip installs all the same, and exits with 0.
    [/^ERROR: pip's dependency resolver/, (line) => run.summary(line)],
    [
      /^ *ERROR: /,
      (line) => run.summary(line.replace(/(?<=\(from versions: ).*, (?=(?:[^,]+, ){9}[^,]+$)/, "…, "), true),
    ],
    [
      /^Installing collected packages: |^ +(?:Attempting uninstall|Found existing|Uninstalling|Created wheel|Stored in)/,
      "steps",
    ],
    [/^ +\w.*(?:: started|: finished with status 'done'| \.\.\. done)$/, "steps"],
    [/^ {4,}(?:running|creating|copying|writing|reading manifest|adding) \S/, "steps of a build"],
    [/^\[notice\] /, "notices"],
  ];
}
