import * as fc from "fast-check";
import { anchorFor } from "pi-workbench-core/anchors";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { anchorTrials } from "../../../../tooling/bench/file-tools/anchor-trials.ts";
import { anchorsIn, bench, failure, numbered } from "../harness.ts";

const BLOCKS = "if (a) {\n  one();\n}\nif (b) {\n  two();\n}\nif (c) {\n  three();\n}\n";
const mark = (anchor) => ({ op: "replace", anchor, text: "MARK" });

async function shown(text, options) {
  const tools = bench({ f: text }, options);
  const result = await tools.read("f");
  return { tools, result, a: anchorsIn(result) };
}

/** The session entries of one finished call. */
function entriesOf(name, args, text) {
  return [
    {
      type: "message",
      message: { role: "assistant", content: [{ type: "toolCall", id: "1", name, arguments: args }] },
    },
    {
      type: "message",
      message: { role: "toolResult", toolCallId: "1", toolName: name, content: [{ type: "text", text }] },
    },
  ];
}

describe("after our own edits", () => {
  test("an anchor follows its line, and a deleted } is not taken for the next one", async () => {
    const { tools, a } = await shown("a\n}\n}\n}\nb\n");
    const fresh = anchorsIn(await tools.edit("f", { op: "delete", anchor: a[2] }));
    expect(fresh[2]).not.toBe(a[2]);
    expect(await failure(tools.edit("f", mark(a[2])))).toMatch(
      /deleted by an earlier edit[\s\S]*Same text at line 2, 3/,
    );
    await tools.edit("f", mark(a[4]));
    expect(tools.text("f")).toBe("a\n}\nMARK\nb\n");
  });

  test("a range with a changed line inside is refused until it has been seen again", async () => {
    const { tools, a } = await shown(numbered(20));
    await tools.edit("f", { oldText: "line 10", newText: "ten" });
    const range = { op: "delete", anchor: a[2], end: a[19] };
    expect(await failure(tools.edit("f", range))).toMatch(/A line inside[\s\S]*\|ten/);
    await tools.edit("f", range);
    expect(tools.text("f")).toBe("line 1\nline 20\n");
  });
});

describe("after another program's change", () => {
  test("unique lines and repeated lines with their context are relocated, and it says so", async () => {
    const { tools, a } = await shown(BLOCKS);
    tools.put({ f: `x\ny\nz\n${BLOCKS}` });
    expect(await tools.edit("f", mark(a[2]), mark(a[6]))).toContain(`Relocated ${a[6]} to line 9`);
    expect(tools.text("f")).toBe(`x\ny\nz\n${BLOCKS.replace("  one();", "MARK").replace("two();\n}", "two();\nMARK")}`);
  });

  test.each([
    ["its block was deleted", BLOCKS.replace("if (b) {\n  two();\n}\n", ""), 6],
    ["its line was copied", `${BLOCKS}${BLOCKS}`, 5],
    ["its line changed", BLOCKS.replace("two", "too"), 5],
  ])("an anchor is refused when %s", async (_name, changed, line) => {
    const { tools, a } = await shown(BLOCKS);
    tools.put({ f: changed });
    expect(await failure(tools.edit("f", mark(a[line])))).toMatch(/cannot be identified/);
    expect(tools.text("f")).toBe(changed);
  });

  test("a repeated line is refused when a minimal diff could map it elsewhere", async () => {
    const { tools, a } = await shown("a\n}\nb\nc\n}\nd\n");
    tools.put({ f: "c\n}\nd\na\n}\nb\n" });
    expect(await failure(tools.edit("f", mark(a[2])))).toMatch(/refused/);
  });

  test("a range is refused even when grep has shown both ends again", async () => {
    const { tools, a } = await shown(numbered(9));
    tools.put({ f: numbered(9).replace("line 5", "theirs") });
    await tools.grep("line [28]");
    expect(await failure(tools.edit("f", { op: "delete", anchor: a[2], end: a[8] }))).toMatch(/A line inside/);
  });

  test.each([
    ["start", (old, fresh) => [old[2], fresh[9]]],
    ["end", (old, fresh) => [fresh[3], old[8]]],
  ])("a range is refused when only its %s dates from before the change inside it", async (_side, endsOf) => {
    const { tools, a } = await shown(numbered(9));
    tools.put({ f: `new\n${numbered(9).replace("line 5", "theirs")}` });
    const [anchor, end] = endsOf(a, anchorsIn(await tools.grep("line [28]")));
    expect(await failure(tools.edit("f", { op: "delete", anchor, end }))).toMatch(/A line inside/);
  });

  test("the relocation settings govern the suggestions", async () => {
    const refusal = async (settings) => {
      const { tools, a } = await shown("const total = price * count;\nz\n", { settings });
      tools.put({ f: `${numbered(5)}const total = price * counts;\nz\n` });
      return failure(tools.edit("f", mark(a[1])));
    };
    expect(await refusal({})).toMatch(/Similar text at line 6:\n4:/);
    expect(await refusal({ edit: { anchorMismatch: { contextLines: 0 } } })).toMatch(/at line 6:\n6:[^\n]*$/);
    for (const settings of [
      { relocationWindowLines: 2 },
      { relocationSimilarityThreshold: 0.99 },
      { edit: { anchorMismatch: { maxSimilarLineSuggestions: 0 } } },
    ]) {
      expect(await refusal(settings)).not.toMatch(/Similar/);
    }
    const { tools, a } = await shown("}\n}\n}\n}\n", {
      settings: { edit: { anchorMismatch: { maxNearestHashMatches: 1 } } },
    });
    tools.put({ f: "}\n}\n}\n" });
    expect(await failure(tools.edit("f", mark(a[2])))).toMatch(/Same text at line 2 \(and 2 more\)/);
  });
});

describe("a twin that is left over is not the same line", () => {
  const TWINS = "def load():\n    return None\n\n\ndef save():\n    return None\n";
  const LOOKS = {
    "a grep hit": (tools) => tools.grep("return None", { limit: 1 }),
    "two lines": (tools) => tools.read("f", { offset: 2, limit: 2 }),
    "a whole read": (tools) => tools.read("f", { limit: 6 }),
  };
  const CHANGES = {
    "our edit and a restart": async (tools, anchor) => {
      await tools.edit("f", mark(anchor));
      tools.restart();
    },
    "our edit and a fork": async (tools, anchor) => {
      await tools.edit("f", mark(anchor));
      tools.restart(1);
    },
    "the user's edit": (tools) => tools.put({ f: tools.text("f").replace("return None", "return 1") }),
    "a deletion that slides it into place": (tools) => {
      tools.put({ f: tools.text("f").split("\n").slice(4).join("\n") });
      tools.restart();
    },
  };
  const cases = Object.keys(LOOKS).flatMap((look) => Object.keys(CHANGES).map((change) => [look, change, ""]));
  const large = Object.keys(CHANGES).map((change) => ["two lines", change, `\n${"x".repeat(9e6)}\n`]);

  test.each([...cases, ...large])("after %s and %s (%#)", async (look, change, padding) => {
    const tools = bench({ f: TWINS + padding });
    const anchor = anchorsIn(await LOOKS[look](tools))[2];
    await CHANGES[change](tools, anchor);
    expect(await failure(tools.edit("f", mark(anchor)))).toMatch(/refused/);
  });
});

describe("after a restart", () => {
  test("anchors stand in an unchanged file and follow our edits, whether grep, a map or a refusal gave them", async () => {
    const tools = bench({ "f.js": `${BLOCKS}function last() {\n}\n` });
    const hit = anchorsIn(await tools.grep("^\\}"))[6];
    const [entry] = /^\d+:\w+/m.exec(await tools.read("f.js", { map: true }));
    const suggested = anchorsIn(await failure(tools.edit("f.js", mark("1:000"))))[3];
    await tools.edit("f.js", { oldText: "if (a)", newText: "x;\ny;\nz;\nif (a)" });
    tools.restart();
    await tools.edit("f.js", mark(hit), mark(entry), mark(suggested));
    expect(tools.text("f.js")).toBe(`x;\ny;\nz;\n${BLOCKS.replace("}", "MARK").replace("}", "MARK")}MARK\n}\n`);
  });

  test("a unique line is refused when its text now stands among other neighbours", async () => {
    const { tools, a } = await shown("def load():\n    return None\n");
    tools.put({ f: "def save():\n    return None\n" });
    tools.restart();
    expect(await failure(tools.edit("f", mark(a[2])))).toMatch(/cannot be identified/);
  });

  test("a range is refused if a line inside it has changed, shown or not", async () => {
    for (const look of [(tools) => tools.read("f"), (tools) => tools.grep("line [28]")]) {
      const tools = bench({ f: numbered(9) });
      const a = anchorsIn(await look(tools));
      tools.put({ f: numbered(9).replace("line 5", "theirs") });
      tools.restart();
      expect(await failure(tools.edit("f", { op: "delete", anchor: a[2], end: a[8] }))).toMatch(/A line inside/);
    }
  });
});

describe("from a result that has no record, as those of version 0.1", () => {
  test("the lines shown in the conversation place an anchor, or refuse it", async () => {
    const { result, a } = await shown(BLOCKS);
    const entries = entriesOf("read", { path: "./f" }, result);
    const moved = bench({ f: `x\ny\nz\n${BLOCKS}` }, { entries });
    await moved.edit("f", mark(a[6]));
    expect(moved.text("f")).toContain("two();\nMARK");

    const slid = bench({ f: BLOCKS.replace("if (b) {\n  two();\n}\n", "") }, { entries });
    expect(anchorsIn(await slid.read("f"))[6]).not.toBe(a[6]);
    expect(await failure(slid.edit("f", mark(a[6])))).toMatch(/refused/);
  });

  test("a line of a result that was cut is not taken for a twin that slid into its place", async () => {
    const files = { f: "def load():\n    return None\n\ndef save():\n    return None\n\n" };
    const results = [
      ["grep", await bench(files).grep("return None", { limit: 1 })],
      ["read", await bench(files).read("f", { offset: 2, limit: 2 })],
    ];
    for (const [tool, result] of results) {
      const tools = bench(
        { f: "def save():\n    return None\n\n" },
        { entries: entriesOf(tool, { path: "f" }, result) },
      );
      expect(await failure(tools.edit("f", mark(anchorsIn(result)[2])))).toMatch(/cannot be identified/);
    }
  });

  test("a lone line stands only where it is unique and has not moved, whichever tool passed it on", async () => {
    const result = await bench({ f: BLOCKS, g: BLOCKS }).grep("^\\}|one");
    const a = anchorsIn(result);
    const tools = bench({ f: `x\ny\nz\n${BLOCKS}`, g: `${BLOCKS}x\n` }, { entries: entriesOf("codemode", {}, result) });
    expect(await failure(tools.edit("g", mark(a[6])))).toMatch(/cannot be identified/);
    await tools.edit("g", mark(a[2]));
    const lone = await bench({ f: BLOCKS }).grep("one");
    const moved = bench({ f: `x\n${BLOCKS}` }, { entries: entriesOf("grep", {}, lone) });
    expect(await failure(moved.edit("f", mark(a[2])))).toMatch(/cannot be identified/);
  });
});

describe("with no snapshot", () => {
  test("an anchor that was never shown needs its hash at that very line", async () => {
    const tools = bench({ f: "a\nb\n" });
    expect(await failure(tools.edit("f", mark(anchorFor(1, "b"))))).toMatch(/not shown/);
    await tools.edit("f", mark(anchorFor(2, "b")));
    expect(tools.text("f")).toBe("a\nMARK\n");
  });

  test("a file that memory had no room for falls back on the conversation", async () => {
    const { tools, a } = await shown(BLOCKS, { maxWeight: 10 });
    await tools.write("g", "other\n");
    tools.put({ f: BLOCKS.replace("if (b) {\n  two();\n}\n", "") });
    expect(await failure(tools.edit("f", mark(a[6])))).toMatch(/refused/);
    expect(await tools.edit("f", mark(a[9]))).toContain("to line 6");
  });

  test("a log of one repeated line is read again after it has grown, and no old anchor is guessed at", async () => {
    const tools = bench({ f: "again\n".repeat(80_000) });
    const old = anchorsIn(await tools.read("f"));
    tools.put({ f: "again\n".repeat(81_000) });
    const fresh = anchorsIn(await tools.read("f"));
    expect(await failure(tools.edit("f", mark(old[100])))).toMatch(/cannot be identified/);
    await tools.edit("f", mark(fresh[100]));
    expect(tools.text("f").split("\n").indexOf("MARK")).toBe(99);
  });

  test("anchors in a streamed file stand, and follow our edits", async () => {
    const tools = bench({ f: `${"x".repeat(999)}\n`.repeat(9000) });
    const a = anchorsIn(await tools.read("f", { offset: 8000, limit: 3 }));
    await tools.edit("f", { op: "delete", anchor: a[8000] });
    await tools.edit("f", mark(a[8002]));
    expect(tools.text("f").split("\n").indexOf("MARK")).toBe(8000);
  });
});

describe("anchors from another package", () => {
  const announce = (tools, ...anchors) =>
    tools.call.ledger.adopt({ path: `${tools.cwd}/f`, text: tools.text("f"), anchors });

  test("are followed like ours", async () => {
    const tools = bench({ f: BLOCKS });
    announce(tools, anchorFor(6, "}"));
    tools.put({ f: `x\ny\nz\n${BLOCKS}` });
    await tools.edit("f", mark(anchorFor(6, "}")));
    expect(tools.text("f")).toContain("two();\nMARK");
  });

  test("are refused when they are twins of ours, and the suggestion works", async () => {
    const { tools, a } = await shown("a\n}\n}\n");
    await tools.edit("f", { op: "delete", anchor: a[2] });
    announce(tools, a[2]);
    const refusal = await failure(tools.edit("f", mark(a[2])));
    expect(refusal).toMatch(/ambiguous/);
    tools.restart();
    expect(await failure(tools.edit("f", mark(a[2])))).toMatch(/ambiguous/);
    await tools.edit("f", mark(anchorsIn(refusal)[2]));
    expect(tools.text("f")).toBe("a\nMARK\n");
  });
});

describe("properties", () => {
  test("no mix of reads, edits, outside changes, forks, restarts and evictions sends an anchor to another line", async () => {
    const outcomes = await anchorTrials(testdir(), 200);
    expect(outcomes.flatMap(({ wrong }) => wrong ?? [])).toEqual([]);
    const sum = (field) => outcomes.reduce((total, outcome) => total + outcome[field], 0);
    expect(sum("accepted")).toBeGreaterThan(2 * sum("refused"));
    expect(sum("refused")).toBeGreaterThan(200);
  });

  const step = fc.record({ kind: fc.constantFrom("insert", "delete", "replace"), at: fc.nat(), twin: fc.boolean() });

  /** Lines have identities, which the tools cannot see. Returns how many anchors were accepted. */
  async function trial(tools, path, texts, steps, change) {
    let lines = texts.map((text) => ({ text }));
    const joined = () => lines.map(({ text }) => `${text}\n`).join("");
    const issued = new Map();
    const note = (result) => {
      for (const [line, anchor] of Object.entries(anchorsIn(result)))
        issued.set(anchor, [...(issued.get(anchor) ?? []), lines[line - 1]]);
      return anchorsIn(result);
    };
    tools.put({ [path]: joined() });
    for (const [index, step] of steps.entries()) {
      const anchors = note(await tools.read(path));
      const at = step.at % lines.length;
      const fresh = change.lines(step, index).map((text) => ({ text }));
      lines = lines.toSpliced(at, Number(step.kind !== "insert"), ...(step.kind === "delete" ? [] : fresh));
      await change.apply({
        step,
        anchor: anchors[at + 1],
        text: fresh.map(({ text }) => `${text}\n`).join(""),
        joined: joined(),
        note,
      });
    }
    note(await tools.read(path));
    const history = tools.call.ledger.history({ real: `${tools.cwd}/${path}`, shown: path });
    let accepted = 0;
    for (const [anchor, meant] of issued) {
      const [line, hash] = anchor.split(":");
      const resolution = history.resolve({ line: Number(line), hash });
      expect(new Set(meant).size).toBe(1);
      if (resolution.status !== "found") continue;
      expect(lines[resolution.line - 1]).toBe(meant[0]);
      accepted++;
    }
    return { accepted, alive: [...issued.values()].filter(([line]) => lines.includes(line)).length };
  }

  test("across chains of our own edits, every anchor of a living line lands on it, and no other lands at all", async () => {
    const tools = bench();
    let run = 0;
    const texts = fc.array(fc.constantFrom("}", "}", "", "x"), { minLength: 8, maxLength: 12 });
    const property = fc.asyncProperty(texts, fc.array(step, { maxLength: 6 }), async (start, steps) => {
      const path = `${run++}`;
      const { accepted, alive } = await trial(tools, path, start, steps, {
        lines: ({ kind, twin }, index) => (kind === "insert" && twin ? ["}"] : [`new ${index}`]),
        apply: async ({ step: { kind }, anchor, text, note }) =>
          note(
            await tools.edit(
              path,
              kind === "delete"
                ? { op: kind, anchor }
                : { op: kind === "insert" ? "insert_before" : kind, anchor, text },
            ),
          ),
      });
      expect(accepted).toBe(alive);
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test("under outside drift, an anchor lands on the line that was shown or is refused", async () => {
    const tools = bench();
    const code = Array.from({ length: 12 }, (_, index) => [`if (c${index}) {`, "  return;", "}", ""]).flat();
    let [run, total] = [0, 0];
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (steps) => {
      const path = `${run++}`;
      const { accepted } = await trial(tools, path, code, steps, {
        lines: ({ kind, twin }, index) =>
          kind === "insert" && twin ? [`if (n${index}) {`, "  return;", "}", `// ${index}`] : [`new ${index}`],
        apply: ({ joined }) => tools.put({ [path]: joined }),
      });
      total += accepted;
    });
    await fc.assert(property, { seed: 6, numRuns: 150 });
    expect(total).toBeGreaterThan(150 * 40);
  });
});
