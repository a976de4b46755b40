import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  git,
  isRunning,
  messageText,
  needs,
  startTerminal,
  testdir,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { packages, reportPathIn } from "./support/pi.ts";
import { LIB, manyExports, NATIVE, shop, tangled, wrapper } from "./support/project.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };
const isClosed = (screen: string) => !screen.includes("╭");

describe("the navigator in a terminal", needs("tmux"), () => {
  test.each([
    [80, 24],
    [200, 60],
  ])("browses, acts and loads a prompt at %ix%i", async (columns, rows) => {
    const cwd = shop(manyExports(60));
    const pi = await startTerminal({
      packages,
      extensions: [join(import.meta.dirname, "fixtures/draft.ts")],
      env,
      cwd,
      columns,
      rows,
    });
    await pi.submit("/fallow");
    const opened = (await pi.waitFor("0 selected")).split("\n");
    const top = opened.find((line) => line.includes("╭")) ?? "";
    expect([top.indexOf("╭"), top.indexOf("╮") + 1]).toEqual(columns === 80 ? [0, 80] : [10, 190]);

    expect(opened.join("\n")).toMatch(
      /Faults +circular dependencies 1[\s\S]*Unverified +security[\s\S]*› .*src\/a\.ts/,
    );

    await pi.press("G", "Enter");
    await pi.waitFor(/8:\w{3}▶ express\(\)/);
    await pi.type(" /duplication");
    await pi.press("Enter", "Enter");
    await pi.waitFor((screen) => screen.includes("function one") && screen.includes("function two"));
    await pi.type("x/circular");
    await pi.press("Enter", "Space");
    await pi.waitFor(/import \{ b \}[\s\S]*→ src\/b\.ts:1[\s\S]*back to the start/);

    await pi.type("x/Lonely");
    await pi.press("Enter", "s", "t");
    await pi.waitFor("Lonely is NOT used");
    writeFiles(cwd, { "src/lib.ts": `\n\n${LIB}` });
    await pi.press("q");
    await pi.waitFor(/› \[x\] error +src\/lib\.ts:5 +Lonely[\s\S]*1 selected.*\/Lonely/);
    await pi.press("p", "G", "k", "k", "k", "Enter");
    await pi.waitFor("nothing was changed");
    await pi.press("q");
    await pi.waitFor("1 selected");

    await pi.press("x", "G");
    await pi.resize(50, 14);
    await pi.waitFor(/│ › \[ \] src\/index\.ts:8.*│/);
    await pi.resize(columns, rows);
    await pi.press("e");
    await pi.waitFor("The prompt is in the editor");
    expect(pi.requests).toEqual([]);
    await pi.press("Enter");
    const request = await waitUntil(() => pi.requests[0]);
    expect(messageText(request.messages.at(-1))).toMatch(
      /^My own words\.\n[\s\S]*1\. \[unused-type, error\] src\/lib\.ts:5:\w{3} Lonely/,
    );
    await pi.close();
  });

  test("Esc ends Fallow, history opens saved reports, and resolved findings cannot be selected", async () => {
    const cwd = shop();
    const fallow = wrapper([{ when: "^(--format|security)", hang: true }]);
    const pi = await startTerminal({ packages, env: { FALLOW_BIN: fallow.bin }, cwd, rows: 40 });
    await pi.submit("/fallow");
    await pi.waitFor("Running Fallow: issues");
    await waitUntil(() => fallow.calls().length === 2);
    await pi.press("Escape");
    await pi.waitFor("Fallow was cancelled");
    expect(fallow.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);

    const run = async (command: string, expected: string) => {
      await pi.submit(`/fallow ${command}`);
      return pi.waitFor((screen) => !isClosed(screen) && screen.includes(expected));
    };
    const close = async () => {
      await pi.press("q");
      return pi.waitFor(isClosed);
    };
    await run("dead-code --unused-types", "Lonely");
    const saved = reportPathIn(await close());
    writeFiles(cwd, { "src/lib.ts": LIB.replace("Lonely", "Renamed") });
    await run("rerun", "Renamed");
    await close();
    await run("history compare r1 r2", "Resolved · Unused types");
    await pi.press("A", "G", "s");
    await pi.waitFor("Only current findings can be selected");
    await pi.press("k");
    await pi.waitFor("1 selected");
    await close();

    await run("history open r1", "Fallow r1");
    appendFileSync(saved, " ");
    await pi.press("p", "j", "Enter");
    await pi.waitFor("is reachable from an entry point");
    await pi.press("q");
    await pi.waitFor(/Not refreshed: .*has changed/);
    expect(fallow.calls().filter(({ args }) => args.includes("--unused-types"))).toHaveLength(2);
    await close();

    writeFiles(cwd, { "src/ui/one.ts": tangled("one") });
    await run("dupes", "Duplicated code");
    await pi.waitFor(/src\/one\.ts:1 +15 lines ≈ two\.ts:1, ui\/one\.ts:1/);
    await close();

    await pi.type("/fallow pr --base m");
    await pi.waitFor(/→ main/);
    await pi.close();
  });

  test("edits, suppresses, fixes and undoes, each write after its diff and a yes", async () => {
    const cwd = shop({ "test/spare.ts": "" });
    const editor = join(testdir({ vi: '#!/bin/sh\necho "export const typed = \'$1\';" >> "$2"\n' }), "vi");
    chmodSync(editor, 0o755);
    const pi = await startTerminal({
      packages,
      env: { ...env, EDITOR: editor, VISUAL: editor },
      cwd,
      columns: 80,
      rows: 24,
    });
    const lib = () => readFileSync(join(cwd, "src/lib.ts"), "utf8");
    await pi.submit("/fallow dead-code");
    const folded = await pi.waitFor("0 selected");
    expect(folded).toMatch(/Folded \(G\) +1 in tests/);
    await pi.press("G");
    expect(await pi.waitFor(/› +▸ +1 in tests/)).not.toContain("spare.ts");
    await pi.press("Enter");
    await pi.waitFor(/› +▾ +1 in tests[\s\S]*test\/spare\.ts/);
    await pi.press("j");
    await pi.waitFor(/› .*test\/spare\.ts/);
    await pi.type("/unused-export");
    await pi.press("Enter", "E");
    await pi.waitFor(/src\/lib\.ts:5 +typed/);
    const edited = `${LIB}export const typed = '+2';\n`;
    expect(lib()).toBe(edited);

    await pi.press("F");
    await pi.waitFor(/- +2 export function unused[\s\S]*\+ +2 function unused[\s\S]*› Cancel/);
    await pi.press("Enter");
    await pi.waitFor("0 selected");
    expect(lib()).toBe(edited);
    await pi.press("F");
    await pi.waitFor("Write 1 file");
    await pi.press("j", "Enter");
    await pi.waitFor("Wrote 1 file; u undoes it");
    expect(lib()).toBe(edited.replace("export function unused", "function unused"));

    await pi.press("S");
    await pi.waitFor("Why is it fine");
    await pi.submit("for plugins");
    await pi.waitFor(/\+ +5 \/\/ fallow-ignore-next-line unused-export -- for plugins/);
    expect(lib()).not.toContain("fallow-ignore");
    await pi.press("j", "Enter");
    await pi.waitFor(/Empty: x clears[\s\S]*Wrote 1 file/);
    expect(lib()).toContain("// fallow-ignore-next-line unused-export -- for plugins\nexport const typed");
    for (const title of ["Undo: Suppress 1 finding", "Undo: Fix: remove export unused"]) {
      await pi.press("u");
      await pi.waitFor(new RegExp(`╭─ ${title}`));
      await pi.press("j", "Enter");
      await pi.waitFor("Restored 1 file");
    }
    expect(lib()).toBe(edited);
    await pi.press("q");
    await pi.waitFor(isClosed);

    await pi.submit("/fallow fix-apply");
    await pi.waitFor("╭─ Apply 3 fixes");
    await pi.waitFor(/- +2 export function unused[\s\S]*\+ +2 function unused[\s\S]*› Cancel/);
    await pi.press("Escape");
    await pi.waitFor("Nothing was changed.");
    expect(lib()).toBe(edited);
    await pi.submit("/fallow rerun");
    await pi.waitFor("╭─ Apply 3 fixes");
    await pi.press("j", "Enter");
    await pi.waitFor("/fallow undo takes these fixes back");
    expect(git(cwd, "diff", "package.json")).toMatch(/^-.*left-pad/m);
    await pi.submit("/fallow undo");
    await pi.waitFor("Restore 2 files");
    await pi.press("j", "Enter");
    await pi.waitFor("Restored src/lib.ts, package.json");
    expect([lib(), git(cwd, "diff", "package.json")]).toEqual([edited, ""]);

    // A configuration outside the project cannot be copied, so the fixes are listed instead.
    await pi.submit(`/fallow fix-apply --config ${join(testdir({ "rc.json": "{}" }), "rc.json")}`);
    await pi.waitFor(/No diff can be shown[\s\S]*src\/lib\.ts: remove export unused[\s\S]*› Cancel/);
    await pi.press("j", "Enter");
    await waitUntil(() => lib() !== edited);
    await pi.waitFor((screen) => isClosed(screen) && !screen.includes("Applying"));

    await pi.submit("/fallow coverage analyze");
    await pi.waitFor(/NODE_V8_COVERAGE[\s\S]*› Runtime Coverage: Status/);
    await pi.close();
  });
});
