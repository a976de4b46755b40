// The writes that the user asks for: each against the real Fallow, and each taken back.
import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { planOneFix } from "../src/changes/one-fix.ts";
import { rehearse } from "../src/changes/rehearse.ts";
import { planSuppression } from "../src/changes/suppress.ts";
import { commit, lastRecord, planUndo, undo } from "../src/changes/undo.ts";
import { buildRequest } from "../src/commands/request.ts";
import { createEntry } from "../src/reports/model.ts";
import { analyse } from "../src/runner/analyse.ts";
import { Runner } from "../src/runner/runner.ts";
import { packages } from "./support/pi.ts";
import { LIB, NATIVE, shop, VERSIONS } from "./support/project.ts";

const read = (cwd: string, path: string) => readFileSync(join(cwd, path), "utf8");
const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const undoLast = (cwd: string) => undo(lastRecord(cwd), planUndo(lastRecord(cwd)));

async function run(cwd: string, command, ...args: string[]) {
  const request = await buildRequest({ command, args }, cwd);
  return { request, report: (await analyse(new Runner(), request)).report };
}

beforeEach(() => {
  vi.stubEnv("PI_CODING_AGENT_DIR", testdir());
  return () => vi.unstubAllEnvs();
});

describe.each(VERSIONS)("with Fallow %s", (_version, FALLOW_BIN) => {
  beforeEach(() => void vi.stubEnv("FALLOW_BIN", FALLOW_BIN));

  test("a comment silences every kind that takes one, leaves none stale, and is undone to the byte", async () => {
    const cwd = shop({
      "src/db/query.ts": 'import "./gone.js";\nimport { V } from "../mý view.js";\nexport const query = V;\n',
      "src/mý view.tsx": windows(
        "export const V = (p) => <div>\n\t<b dangerouslySetInnerHTML={{ __html: p.x }} />\n</div>;\n",
      ),
      "src/lib.ts": windows(`${LIB}// eslint-disable-next-line\nexport const linted = 1;\n`),
      "src/tool.js": "#!/usr/bin/env node",
      "src/old.css": "a {}\n",
      "src/Old.vue": "<template><a /></template>\n",
    });
    const { findings } = (await run(cwd, "issues")).report;
    commit(cwd, planSuppression(cwd, findings, "meant */ so"));
    expect((await run(cwd, "issues")).report.findings.map(({ type }) => type)).toEqual(["unused-dependency"]);
    expect(read(cwd, "src/mý view.tsx")).toContain(
      "<div>\r\n\t{/* fallow-ignore-next-line security-sink -- meant   so */}\r\n\t<b",
    );
    expect(read(cwd, "src/lib.ts")).toMatch(/^\uFEFF(?:[^\n]*\r\n)+$/);
    expect(read(cwd, "src/lib.ts")).toContain("so */ // eslint-disable-next-line\r\nexport const linted");
    expect(read(cwd, "src/tool.js")).toMatch(/^#!.*\n\/\/ fallow-ignore-file unused-file/);
    expect(read(cwd, "src/one.ts")).toMatch(/^\/\/ fallow-ignore-next-line complexity, code-duplication -- /);
    undoLast(cwd);
    expect(git(cwd, "status", "--porcelain")).toBe("");
  });

  test("one fix is that fix alone, in the file's own line endings", async () => {
    const source = "export const first = 1;\nexport const second = 2;\nexport enum E {\n  A,\n  B = 5,\n  C = 6,\n}\n";
    const manifest = '{\n\t"main": "main.ts",\n\t"dependencies": {\n\t\t"a": "1",\n\t\t"b": "1"\n\t}\n}\n';
    const cwd = testdir({
      "package.json": manifest.replaceAll("\n", "\r\n"),
      "main.ts": 'import { E } from "./my lib.js";\nconsole.log(E.A);\n',
      "my lib.ts": windows(source),
    });
    const { findings } = (await run(cwd, "dead-code")).report;
    const { request, report: preview } = await run(cwd, "fix-preview");
    const fixed = async (name: string) => {
      const finding = findings.find(({ subject }) => subject === name);
      return (await planOneFix(new Runner(), { request, preview }, { finding, findings })).files;
    };
    expect(await fixed("second")).toMatchObject([
      { after: windows(source.replace("export const second", "const second")) },
    ]);
    expect(await fixed("E.B")).toMatchObject([{ after: windows(source.replace("  B = 5,\n", "")) }]);
    expect((await fixed("a"))[0].after).toBe(manifest.replace('\t\t"a": "1",\n', "").replaceAll("\n", "\r\n"));
    expect((await fixed("b"))[0].after).toBe(manifest.replace(',\n\t\t"b": "1"', "").replaceAll("\n", "\r\n"));
    expect(read(cwd, "my lib.ts")).toBe(windows(source));
  });

  test("the diff of all fixes is what Fallow itself writes, in a monorepo with linked workspaces", async () => {
    const cwd = shop({
      "package.json": JSON.stringify({ name: "root", workspaces: ["packages/*"] }),
      "packages/app/package.json": JSON.stringify({
        name: "app",
        main: "a.ts",
        dependencies: { "@x/lib": "*", idle: "1" },
      }),
      "packages/app/a.ts": 'import { shared } from "@x/lib/deep.js";\nconsole.log(shared);\n',
      "packages/lib/package.json": JSON.stringify({ name: "@x/lib", main: "index.ts" }),
      "packages/lib/index.ts": "",
      "packages/lib/deep.ts": "export const shared = 1;\nexport const spare = 2;\n",
    });
    mkdirSync(join(cwd, "node_modules/@x"));
    symlinkSync(join(cwd, "packages/lib"), join(cwd, "node_modules/@x/lib"));
    const { request, report: preview } = await run(cwd, "fix-preview");
    const { files } = await rehearse(new Runner(), { request, preview, wanted: preview.records });
    expect(git(cwd, "status", "--porcelain")).toBe("");
    await run(cwd, "fix-apply");
    expect(files.map(({ path }) => path).sort()).toEqual(git(cwd, "diff", "--name-only").split("\n"));
    for (const { path, after } of files) expect(after).toBe(read(cwd, path));
    expect(read(cwd, "packages/lib/deep.ts")).toBe("export const shared = 1;\nconst spare = 2;\n");
  });
});

test("a fix that Fallow withholds is refused with its reason", async () => {
  vi.stubEnv("FALLOW_BIN", NATIVE["3.54.0"]);
  const cwd = shop({ "src/lib.ts": LIB.replace("\n", "\r\n") });
  const { request, report: preview } = await run(cwd, "fix-preview");
  const finding = (await run(cwd, "dead-code", "--unused-exports")).report.findings[0];
  await expect(planOneFix(new Runner(), { request, preview }, { finding, findings: [] })).rejects.toThrow(
    "mixed line endings",
  );
});

describe("a suppression", () => {
  const suppress = (path: string, text: string | Buffer, line: number) => {
    const raw = { actions: [{ comment: "// fallow-ignore-next-line rule" }] };
    return planSuppression(testdir({ [path]: text }), [createEntry("Things", { places: [{ path, line }], raw })], "why")
      .files[0].after;
  };

  test.each([
    [
      "a.ts",
      "// fallow-ignore-next-line other -- old\nb;",
      2,
      "// fallow-ignore-next-line other, rule -- old; why\nb;",
    ],
    ["a.ts", "/* fallow-ignore-next-line other */\nb;", 2, "/* fallow-ignore-next-line other, rule -- why */\nb;"],
    ["a.ts", "a;\n  b;", 2, "a;\n  // fallow-ignore-next-line rule -- why\n  b;"],
    ["a.vue", "<script>\nb;</script>", 2, "<script>\n// fallow-ignore-next-line rule -- why\nb;</script>"],
    ["a.svelte", "<p>\n<b/></p>", 2, "<p>\n<!-- fallow-ignore-next-line rule -- why -->\n<b/></p>"],
    ["a.astro", "---\nb;\n---\n", 2, "---\n// fallow-ignore-next-line rule -- why\nb;\n---\n"],
    ["a.astro", "---\n{\n---\n<b/>", 4, "---\n{\n---\n<!-- fallow-ignore-next-line rule -- why -->\n<b/>"],
    ["a.vue", "<style>\n.a {}</style>", 2, "<style>\n/* fallow-ignore-next-line rule -- why */\n.a {}</style>"],
    [
      "a.svelte",
      "<script>a<b</script><a b={() => {}}>it's {#if c}\n<b/>",
      2,
      "<script>a<b</script><a b={() => {}}>it's {#if c}\n<!-- fallow-ignore-next-line rule -- why -->\n<b/>",
    ],
    ["a.jsx", "x = <p>Hi\n<b/></p>", 2, "x = <p>Hi\n{/* fallow-ignore-next-line rule -- why */}\n<b/></p>"],
    ["a.yaml", "a:\n  b: 1\n", 2, "a:\n  # fallow-ignore-next-line rule -- why\n  b: 1\n"],
  ])("in %s, %j", (path, text, line, expected) => {
    expect(suppress(path, text, line)).toBe(expected);
  });

  test.each([
    ["a.ts", "const page = `<p>\n$\x7bunsafe(x)}`;", /No comment is safe above a\.ts:2/],
    ["a.vue", '<template><p\n v-html="x" /></template>', /No comment is safe/],
    ["a.vue", '<template><p @click="() => a"\n v-html="x" /></template>', /No comment is safe/],
    ["a.vue", "<script setup>const page = `<p>\n$\x7bunsafe(x)}`;</script>", /No comment is safe/],
    ["a.svelte", "<a on:click={() => {\n unsafe(x); }}>a</a>", /No comment is safe/],
    ["a.astro", "{items.map((x) =>\n <b set:html={x} />)}", /No comment is safe/],
    ["a.html", "<pre>a\nb</pre>", /No comment is safe/],
    ["a.jsx", "x = <p>Hello\n world <b /></p>;", /No comment is safe/],
    ["a.json", "{\n}", /No comment is safe/],
    ["a.ts", Buffer.from("// é\nb;", "latin1"), /cannot be read as UTF-8/],
  ])("is refused where it would change what %s means: %#", (path, text, reason) => {
    expect(() => suppress(path, text, 2)).toThrow(reason);
  });
});

describe("undo", () => {
  const before = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join("");
  const after = before.replace("line 15", "changed");
  function written() {
    const root = testdir({ "a.ts": before, "b.ts": before });
    chmodSync(join(root, "a.ts"), 0o755);
    const change = {
      title: "A fix",
      root,
      notes: [],
      files: ["a.ts", "b.ts"].map((path) => ({ path, before, after })),
    };
    commit(root, change);
    return { root, change };
  }

  test("keeps a later edit elsewhere in the file, and the file's mode", () => {
    const { root } = written();
    writeFiles(root, { "b.ts": `mine\n${after}` });
    undoLast(root);
    expect([read(root, "a.ts"), read(root, "b.ts")]).toEqual([before, `mine\n${before}`]);
    expect(statSync(join(root, "a.ts")).mode & 0o777).toBe(0o755);
    expect(() => lastRecord(root)).toThrow("written nothing");
  });

  test("changes no file when one was edited at the same place, and nor does an outdated write", () => {
    const { root, change } = written();
    writeFiles(root, { "b.ts": after.replace("changed", "mine") });
    expect(() => undoLast(root)).toThrow(/Nothing was undone\. b\.ts has since been edited.*undo skip/);
    expect(read(root, "a.ts")).toBe(after);
    writeFiles(root, { "a.ts": before });
    expect(() => commit(root, change)).toThrow("b.ts has changed since the diff was made");
    expect(read(root, "a.ts")).toBe(before);
  });

  test("takes back the model's fix-apply and the command's, with no question outside a terminal", async () => {
    const cwd = shop();
    const pi = await runPi({
      packages,
      cwd,
      env: { FALLOW_BIN: NATIVE["3.54.0"] },
      mode: "print",
      script: [{ tool: "fallow_run", args: { command: "fix-apply" } }],
      prompt: [
        "go",
        "/fallow undo",
        "/fallow fix-apply",
        "/fallow undo",
        "/fallow fix-apply src",
        "/fallow undo skip",
        "/fallow undo",
      ],
    });
    expect(pi.stdout.match(/Undo: fix-apply\. Restored src\/lib\.ts, package\.json\./g)).toHaveLength(2);
    expect(pi.stdout).toMatch(/loaded by name[\s\S]*\/fallow undo takes these fixes back/);
    expect([pi.code, pi.stderr]).toEqual([2, expect.stringContaining("written nothing")]);
    expect(git(cwd, "diff", "--name-only")).toBe("src/lib.ts");
  });
});
