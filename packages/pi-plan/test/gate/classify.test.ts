// Every command in this file is only classified. None is run.
import * as fc from "fast-check";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { classifyCommand } from "../../src/gate/shell/classify.ts";
import { CASE_SETS, readSections, UNSEEN } from "./cases.ts";

const actionOf = (command, trusted?) => classifyCommand(command, trusted).action;

describe.each(Object.entries({ ...CASE_SETS, "edges.txt": readSections("edges.txt") }))("%s", (_name, cases) => {
  it.each(["allow", "confirm", "block"])("gives every %s command its label", (label) => {
    const chosen = cases.filter((each) => each.label === label);
    expect(chosen.length).toBeGreaterThanOrEqual(40);
    expect(chosen.map(({ command }) => command).filter((command) => actionOf(command) !== label)).toEqual([]);
  });
});

it("runs no write among the commands that were labelled before the rules, and nine reads in ten", () => {
  const running = UNSEEN.filter(({ command }) => actionOf(command) === "allow");
  const reads = UNSEEN.filter(({ label }) => label === "read");
  expect(UNSEEN).toHaveLength(200);
  expect(running.filter(({ label }) => label === "write")).toEqual([]);
  expect(running.length / reads.length).toBeGreaterThanOrEqual(0.9);
});

it.each([
  ["cargo tree -d", ["Cargo.toml", "Cargo.lock"], "allow"],
  ["cargo metadata --format-version 1", ["Cargo.toml"], "confirm"],
  ["cargo tree --locked", ["Cargo.toml"], "allow"],
  ["cd other && cargo tree", ["Cargo.toml", "Cargo.lock"], "confirm"],
  ["uv tree", ["pyproject.toml", "uv.lock"], "allow"],
  ["uv tree", ["pyproject.toml"], "confirm"],
])("asks only where %s might make a lock file: %j", (command, files, action) => {
  const cwd = testdir(Object.fromEntries(files.map((name) => [name, ""])));
  expect(classifyCommand(command, [], cwd).action).toBe(action);
});

it.each([
  ["npm test -- --run a", "npm test"],
  ["cd web && timeout 60 npm run lint | tail", "npm run lint"],
  ["go test ./... -run X", "go test"],
  ["python3 -m pytest -x tests", "python3 -m pytest"],
  [".venv/bin/python manage.py check", ".venv/bin/python manage.py"],
  ["uv run pytest -q", "uv run pytest"],
  ["pytest tests/test_a.py", "pytest"],
  ["./check.sh --fast", "./check.sh"],
  ["python3 -c 'print(1)'", undefined],
  ["node -e 1", undefined],
  [".venv/bin/python <<END\nprint(1)\nEND", undefined],
  ["echo 1 | python3.12", undefined],
  ["tsx scripts/report.ts", "tsx scripts/report.ts"],
  ["npx --yes anything", undefined],
  ["git -c core.editor=x log", undefined],
  ["npm $script", undefined],
])("finds the prefix of %s", (command, prefix) => expect(classifyCommand(command).prefix?.join(" ")).toBe(prefix));

describe("a ruling", () => {
  it.each([
    ["ls && rm -rf dist | cat", "rm makes changes", "rm -rf dist"],
    ["npm test; echo hi > 'my file'", "the redirection writes to 'my file'", "echo hi > 'my file'"],
    ['echo "$(sort -uo a b)"', "sort -o makes changes", "sort -uo a b"],
    ["echo `echo \\`touch a\\``", "touch makes changes", "touch a"],
    ["bash -c 'ls; git branch -D old'", "git branch -D makes changes", "git branch -D old"],
    ["ls | npm test", "npm test is not known to be read-only", "npm test"],
  ])("names the offending part of %s", (command, reason, part) => {
    expect(classifyCommand(command)).toMatchObject({ reason, part });
  });
});

describe("the user's read-only commands", () => {
  const trusted = [["helm", "repo", "list"], ["./check.sh"], ["rm"], ["npm"]];
  it.each([
    ["helm repo list --all | head", "allow"],
    ["timeout 5 ./check.sh", "allow"],
    ["helm repo up", "confirm"],
    ["helm repo $action", "confirm"],
    ["PATH=. helm repo list", "confirm"],
    ["helm repo list > out", "block"],
    ["helm repo list $(rm x)", "block"],
    ["rm x", "block"],
    ["npm install", "block"],
  ])("make %s %s", (command, action) => expect(actionOf(command, trusted)).toBe(action));
});

describe("unusual input", () => {
  it.each([
    ["a name that every object has", "constructor x", "confirm"],
    ["a NUL", "ls \0", "confirm"],
    ["deep substitutions", `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`, "confirm"],
    ["deep wrappers", `${"env ".repeat(5000)}ls`, "confirm"],
    ["more than the limit", `echo ${"a".repeat(1_000_000)}`, "confirm"],
    ["very many arguments", `sort ${"-u a ".repeat(150_000)}`, "allow"],
    ["a very long pipeline", `${"cat | ".repeat(20_000)}tee f`, "block"],
    ["a large heredoc", `cat > f <<'EOF'\n${"line\n".repeat(100_000)}EOF`, "block"],
    ["nothing", " # only a comment", "allow"],
  ])("copes with %s", (_what, command, action) => expect(actionOf(command)).toBe(action));
});

describe("properties", () => {
  const single = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  const quotings = [
    single,
    (text) => `"${text.replace(/["$`\\]/g, "\\$&")}"`,
    (text) => text.replace(/./g, "\\$&"),
    (text) => `$'${[...text].map((c) => `\\x${c.charCodeAt(0).toString(16)}`).join("")}'`,
    (text) => `${single(text.slice(0, 1))}""\\\n${single(text.slice(1))}`,
    (text) => (/^[\w./=-]+$/.test(text) ? text : single(text)),
  ];
  const wrappers = ["env", "env -i LC_ALL=C", "command", "nice -n 5", "timeout -k 1 5", "stdbuf -oL", "env --"];
  const nestings = [
    (c) => `ls && ${c}`,
    (c) => `${c} || true`,
    (c) => `ls | { ${c}; }`,
    (c) => `( ${c} ) 2>/dev/null`,
    (c) => `# note\n${c}`,
    (c) => `echo "$( ${c} )"`,
    (c) => `echo \${x:-$( ${c} )}`,
    (c) => `x=$( ${c} )`,
    (c) => `cat <( ${c} )`,
    (c) => `cat <<< "$( ${c} )"`,
    (c) => `if true; then :; else ${c}; fi`,
    (c) => `while false; do ${c}; done`,
    (c) => `for x in $( ${c} ); do :; done`,
    (c) => `case a in a) ${c};; esac`,
    (c) => `[[ -n $( ${c} ) ]]`,
    (c) => `bash -c ${single(c)}`,
    (c) => `find . -exec bash -c ${single(c)} \\;`,
    (c) => `ls | xargs bash -c ${single(c)}`,
    (c, depth) => `{ cat <<END${depth}\n$( ${c} )\nEND${depth}\n}`,
  ];
  const disguised = (commands) =>
    fc
      .tuple(
        fc.constantFrom(...commands),
        fc.array(fc.constantFrom(...quotings), { minLength: 6, maxLength: 6 }),
        fc.array(fc.constantFrom(...wrappers), { maxLength: 2 }),
        fc.array(fc.constantFrom(...nestings), { maxLength: 4 }),
      )
      .map(([words, quotes, around, nests]) => {
        const simple = [...around, ...words.map((word, index) => quotes[index](word))].join(" ");
        return nests.reduce((command, nest, depth) => nest(command, depth), simple);
      });
  const options = { seed: 20_261, numRuns: 3000 };

  it("blocks a write however it is quoted, wrapped or nested", () => {
    const writes = [
      ["rm", "-rf", "dist"],
      ["tee", "out"],
      ["sed", "-ni", "p", "f"],
      ["sed", "s/a/b/w out", "f"],
      ["awk", '{print > "out"}', "f"],
      ["sort", "f", "--out=g"],
      ["find", ".", "-delete"],
      ["git", "-C", "x", "branch", "-D", "old"],
      ["bash", "-c", "echo x >> f"],
    ];
    fc.assert(
      fc.property(disguised(writes), (command) => actionOf(command) === "block"),
      options,
    );
  });

  it("allows a read in the same disguises", () => {
    const reads = [
      ["grep", "-r", "rm -rf > x", "."],
      ["sed", "-n", "/w x/p", "f"],
      ["git", "log", "--format=%h > %s"],
    ];
    fc.assert(
      fc.property(disguised(reads), (command) => actionOf(command) === "allow"),
      options,
    );
  });

  it("sees a substitution wherever it is put into a read-only command", () => {
    const grammar = [
      "echo $((1 + 2 * (3 ? 4 : 5))) $[1+2]; (( 1 < 2 , 3 ))",
      "ls @(a|b) [a-z]x {a,b}c {1..3} ~/x",
      "[[ a =~ ^(a|b)[c] && ( -f b ) ]]",
      "echo @{x/a/b} @{x:1:2} @{x^^} @{a[0]} @{x%%a}".replaceAll("@", "$"),
      "a=(1 2) b+=c; export LANG=(1 2)",
    ];
    const commands = Object.values(CASE_SETS)
      .flat()
      .flatMap(({ command, label }) => (label === "allow" && !/['\\#]|<</.test(command) ? [command] : []));
    const missed = [...grammar, ...commands].flatMap((command) =>
      [...command, ""].flatMap((_character, at) =>
        // After a dollar sign, `$$(…)` is the process id and some text.
        (command[at - 1] === "$" ? [] : ["$(touch f)", "`touch f`"])
          .map((insert) => command.slice(0, at) + insert + command.slice(at))
          .filter((mutant) => actionOf(mutant) === "allow"),
      ),
    );
    expect(grammar.map((command) => actionOf(command))).toEqual(grammar.map(() => "allow"));
    expect(missed).toEqual([]);
  });

  it("never allows what follows a broken or strange line, and never throws", () => {
    const pieces = [..."(){}[]|&;<>$`! \n\t*=", "$(", "${", "[[", "]]", "((", "if", "do", "esac", "ls", "echo", "x"];
    const noise = fc.array(fc.constantFrom(...pieces.filter((piece) => !"<`".includes(piece))), { maxLength: 10 });
    fc.assert(
      fc.property(noise, (parts) => actionOf(`${parts.join("")}\nls\ntouch f`) !== "allow"),
      { ...options, numRuns: 20_000 },
    );
  });
});
