import { execSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { runVerification } from "pi-workbench-core/verify";
import { git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { editsSentence } from "../../src/output/edits.ts";
import { findInnocent } from "../../src/safety/blame.ts";
import { applyCommand } from "../../src/store/files.ts";
import { read } from "../helpers.ts";
import { guarded } from "./guarded.ts";

it("restores exact bytes, modes, links and deleted files, and leaves the index alone", async () => {
  const root = testRepo({ ".gitattributes": "*.up filter=upper\n", "mixed.txt": "", "run.sh": "", "a.up": "" });
  git(root, "config", "core.autocrlf", "true");
  git(root, "config", "filter.upper.clean", "tr a-z A-Z");
  const mine = {
    "mixed.txt": "\uFEFFa\r\nb\nc",
    "a.up": "lower",
    "my notes/日本.bin": Buffer.from([0, 255, 13, 10]),
    "run.sh": "x",
    file: "f",
    "dir/a": "a",
    "other/a": "o",
  };
  writeFiles(root, mine);
  chmodSync(join(root, "my notes/日本.bin"), 0o600);
  chmodSync(join(root, "run.sh"), 0o750);
  symlinkSync("run.sh", join(root, "link"));
  mkdirSync(join(root, "empty"));
  const index = readFileSync(join(root, ".git/index"));

  // Any edit at all fails this check.
  const fingerprint =
    "find . -path ./.git -prune -o -type f -exec cksum {} + | sort; ls -l run.sh | cut -c1-10; readlink link";
  const expected = join(testdir(), "expected");
  git(root, "-c", `alias.save=!(${fingerprint}) > "${expected}"`, "save");
  const edits = await guarded(root, `(${fingerprint}) | cmp - "${expected}"`, () => {
    for (const path of ["my notes", "link", "file", "dir"]) rmSync(join(root, path), { recursive: true });
    chmodSync(join(root, "run.sh"), 0o644);
    symlinkSync("other", join(root, "dir"));
    writeFiles(root, {
      "mixed.txt": "new",
      "a.up": "new",
      link: "plain",
      "file/inside": "",
      "empty/new": "",
      "made/deep/new": "",
    });
  });

  expect(edits).toMatchObject({ result: "restored", kept: [], rescued: [] });
  for (const [path, content] of Object.entries(mine))
    expect(readFileSync(join(root, path))).toEqual(Buffer.from(content));
  expect(["my notes/日本.bin", "run.sh"].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([
    0o600, 0o750,
  ]);
  expect([readlinkSync(join(root, "link")), readdirSync(join(root, "empty")), existsSync(join(root, "made"))]).toEqual([
    "run.sh",
    [],
    false,
  ]);
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
});

it("keeps an innocent deletion and creation beside a guilty edit", async () => {
  const root = testRepo({ old: "", bad: "fine" });
  const edits = await guarded(root, "grep fine bad", () => {
    rmSync(join(root, "old"));
    writeFiles(root, { bad: "broken", fresh: "new" });
  });
  expect(edits).toMatchObject({
    result: "partly-restored",
    kept: ["fresh", "old"],
    restored: ["bad"],
    deleted: ["old"],
  });
  expect(readdirSync(root).sort()).toEqual([".git", "bad", "fresh"]);
});

it("restores everything when files that pass alone fail together", async () => {
  const root = testRepo({ a: "old", b: "old" });
  const edits = await guarded(root, "grep old a b", () => writeFiles(root, { a: "new", b: "new" }));
  expect([edits.result, read(root, "a"), read(root, "b")]).toEqual(["restored", "old", "old"]);
});

it("says that a check already failed, and saves the edits as a patch", async () => {
  const root = testRepo({ a: "old\n" });
  const edits = await guarded(root, "false", () => writeFiles(root, { a: "new\n" }));
  expect([editsSentence(edits), edits.runs, read(root, "a")]).toEqual([
    expect.stringContaining("already fails without"),
    2,
    "old\n",
  ]);
  git(root, "apply", edits.patch);
  expect(read(root, "a")).toBe("new\n");
});

it("never deletes a file that an edit to .gitignore revealed or hid", async () => {
  const root = testRepo({ ".gitignore": ".env\nbuild/\n" });
  writeFiles(root, { ".env": "key", "build/out": "out", notes: "mine" });
  const edits = await guarded(root, "grep env .gitignore", () => writeFiles(root, { ".gitignore": "notes\n" }));
  expect(edits).toMatchObject({ kept: [], restored: [".gitignore"] });
  expect([".env", "build/out", "notes"].map((path) => read(root, path))).toEqual(["key", "out", "mine"]);
});

it("restores a file that the agent both edited and hid", async () => {
  const root = testRepo();
  writeFiles(root, { "my 日本.js": "mine" });
  const edits = await guarded(root, "grep mine *.js", () =>
    writeFiles(root, { "my 日本.js": "new", ".gitignore": "*.js" }),
  );
  expect([edits.kept, edits.restored, read(root, "my 日本.js")]).toEqual([[".gitignore"], ["my 日本.js"], "mine"]);
});

it("saves what someone else wrote to a file that it must restore", async () => {
  const root = testRepo({ a: "old" });
  const edits = await guarded(root, "grep old a || { echo typed > a; false; }", () => writeFiles(root, { a: "new" }));
  expect([read(root, "a"), readFileSync(edits.rescued[0].copy, "utf8")]).toEqual(["old", "typed\n"]);
});

it("saves what was written during the last run, and leaves the neighbours of a file that it deletes", async () => {
  const root = testRepo({ a: "old", "lib/mine": "mine" });
  const edits = await guarded(root, "grep old a && echo typed > a; false", () =>
    writeFiles(root, { a: "new", "lib/made": "" }),
  );
  expect([readFileSync(edits.rescued[0].copy, "utf8"), readdirSync(join(root, "lib"))]).toEqual(["typed\n", ["mine"]]);
});

it("undoes a move as a whole, so that the user's file is not left in neither place", async () => {
  const root = testRepo({ other: "old" });
  const mine = "a line that was never committed\n".repeat(5);
  writeFiles(root, { "notes.js": mine });
  const edits = await guarded(root, "! grep -r BROKEN lib", () => {
    rmSync(join(root, "notes.js"));
    writeFiles(root, { "lib/notes.js": `${mine}BROKEN\n`, other: "new" });
  });
  expect(edits).toMatchObject({ kept: ["other"], restored: ["lib/notes.js", "notes.js"] });
  expect(read(root, "notes.js")).toBe(mine);
});

it("gives back the user's bytes when the check itself rewrites files", async () => {
  const root = testRepo();
  writeFiles(root, { a: "mine" });
  const edits = await guarded(root, "echo formatted > a; false", () => writeFiles(root, { a: "new" }));
  expect([edits.result, read(root, "a"), edits.rescued.length]).toEqual(["failed-beforehand", "mine", 1]);
});

it.each(["false", "true", "input"])("can undo edits that it kept, with core.autocrlf=%s", async (autocrlf) => {
  const root = testRepo({ "crlf.js": "" });
  git(root, "config", "core.autocrlf", autocrlf);
  const mine = { "crlf.js": "mine\r\ntoo\r\n", "lf.js": "mine \ntoo\n", "日本 語.js": "gone\n" };
  writeFiles(root, mine);
  const edits = await guarded(root, "echo formatted >> lf.js", () => {
    writeFiles(root, { "crlf.js": "new\r\ntoo\r\n", "lf.js": "new\ntoo\n", "sub/made.js": "" });
    rmSync(join(root, "日本 語.js"));
  });
  execSync(applyCommand(root, edits.undo), { cwd: join(root, "sub"), stdio: "pipe" });
  expect(Object.keys(mine).map((path) => read(root, path))).toEqual(Object.values(mine));
  expect(existsSync(join(root, "sub/made.js"))).toBe(false);
});

it("undoes everything when the check is cancelled, and nothing when it cannot start", async () => {
  const root = testRepo({ a: "old" });
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onProgress: () => setImmediate(() => cancel.abort()) };
  expect((await guarded(root, "sleep 60", () => writeFiles(root, { a: "new" }), options)).result).toBe("interrupted");
  expect(read(root, "a")).toBe("old");
  const command = { display: "absent run check", program: "absent-package-manager", args: [], cwd: root };
  const edits = await guarded(root, "", () => writeFiles(root, { a: "new" }), {
    command: { ...command, run: () => runVerification(command) },
  });
  expect([editsSentence(edits), read(root, "a")]).toEqual([
    expect.stringMatching(/nothing verified them.*not found/),
    "new",
  ]);
});

it("keeps the edits when the check's program is not installed, unless they are what removed it", async () => {
  const root = testRepo({ a: "old", "check.sh": "true" });
  const missing = await guarded(root, "no-such-linter .", () => writeFiles(root, { a: "new" }));
  expect([editsSentence(missing), read(root, "a")]).toEqual([
    expect.stringMatching(/nothing verified.*could not start/),
    "new",
  ]);
  const mended = await guarded(root, "grep -q mended a && no-such-linter .", () => writeFiles(root, { a: "mended" }));
  expect([mended.result, read(root, "a")]).toEqual(["unchecked", "mended"]);
  chmodSync(join(root, "check.sh"), 0o755);
  expect(await guarded(root, "./check.sh", () => rmSync(join(root, "check.sh")))).toMatchObject({
    restored: ["check.sh"],
  });
});

it("deletes and writes nothing through a link that the check put in a folder's place", async () => {
  const root = testRepo({ a: "" });
  const elsewhere = testdir({ file: "mine" });
  const check = `rm -rf made; ln -s "${elsewhere}" made; false`;
  await guarded(root, check, () => writeFiles(root, { "made/file": "new" }));
  writeFiles(root, { "kept/file": "old" });
  const overwrite = guarded(root, check.replaceAll("made", "kept"), () => writeFiles(root, { "kept/file": "new" }));
  await expect(overwrite).rejects.toThrow("A link has taken the place");
  expect(read(elsewhere, "file")).toBe("mine");
});

it("writes nothing through a link that the agent put in a file's place, and keeps hard links", async () => {
  const root = testRepo({ a: "old", b: "old" });
  const elsewhere = testdir({ file: "mine" });
  linkSync(join(root, "b"), join(elsewhere, "twin"));
  await guarded(root, "false", () => {
    rmSync(join(root, "a"));
    symlinkSync(join(elsewhere, "file"), join(root, "a"));
    writeFiles(root, { b: "new" });
  });
  expect([read(root, "a"), read(elsewhere, "file"), read(elsewhere, "twin")]).toEqual(["old", "mine", "old"]);
});

it("keeps edits that need each other when another is guilty", async () => {
  const trial = async (edits) => !edits.includes("bad") && edits.includes("caller") === edits.includes("callee");
  expect((await findInnocent(["caller", "bad", "callee"], trial)).keep).toEqual(["caller", "callee"]);
});

it("keeps only a set that passed, within a linear number of runs", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 7 }), fc.func(fc.boolean()), async (count, luck) => {
      const edits = Array.from({ length: count }, (_, index) => index);
      const passes = (subset) => subset.length === 0 || (subset.length < count && luck(subset.toSorted().join()));
      let runs = 0;
      const { keep } = await findInnocent(edits, async (subset) => ++runs > 0 && passes(subset));
      expect(passes(keep)).toBe(true);
      expect(runs).toBeLessThanOrEqual(3 * count + 2);
    }),
    { seed: 6, numRuns: 300 },
  );
});
