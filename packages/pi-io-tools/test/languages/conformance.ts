import { afterAll, describe, expect, test } from "vitest";
import { languageOf } from "../../src/languages/index.ts";
import { bench, failure } from "../harness.ts";
import { cursorIn, fillIn } from "../refactor/scene.ts";

/** Every language shows these, and adds its own. */
const MUST_RENAME = [
  "with a BOM, CRLF and other scripts before the token",
  "apart from shadows, members and mentions",
  "through aliases and re-exports",
  "with overrides and implementers",
];
const MUST_BLOCK = [
  "a clash in scope",
  "capture by another name",
  "capture of another name",
  "an existing member",
  "a use that the server cannot place",
  "a lookup by its name",
];

/**
 * The tests that every language takes.
 * - `sample`: a file with a function `greet` that calls `shout`, and a class `Box` with a method `open`.
 * - `renamed`: `[title, files]`, in which `§` marks each token that must go from `foo` to `bar`. The cursor is on the first.
 * - `blocked`: `[title, files, reason]`.
 * - `badNames`: `[newName, reason]`, tried on the sample.
 * - `sharesProject`: for a server that is slow to start. The cases then get names of their own, and so do modules `M0` to `M9`.
 * - `projectFor`: the files that make such a shared project of some paths, such as a manifest.
 * - `names`: in place of `foo` and `bar`.
 * - `options`: for the whole suite, such as what it `needs`.
 */
export function conforms({
  sample,
  renamed,
  blocked,
  badNames,
  sharesProject = false,
  projectFor,
  names = ["foo", "bar"],
  options = {},
}) {
  const [[path, text]] = Object.entries(sample);
  const cases = [...renamed, ...blocked].map(([title, files, reason], index) => {
    const suffix = sharesProject ? index : "";
    const own = (part) =>
      part.replace(new RegExp(`\\b(${names.join("|")})\\b`, "g"), `$1${suffix}`).replace(/\bM(\d)/g, `m${index}_$1`);
    const named = Object.fromEntries(Object.entries(files).map((entry) => entry.map(own)));
    const input = { ...cursorIn(named), name: own(names[0]), newName: own(names[1]), apply: true };
    return { title, reason, input, before: fillIn(named, input.name), after: fillIn(named, input.newName) };
  });
  const files = Object.assign({}, sample, ...(sharesProject ? cases.map(({ before }) => before) : []));
  const shared = bench({ ...files, ...projectFor?.(Object.keys(files)) });
  afterAll(shared.stop);
  const rename = async ({ input, before }) => {
    const tools = sharesProject ? shared : bench(before);
    const result = await tools.rename(input).catch((error) => error.message);
    if (!sharesProject) await tools.stop();
    return { result, files: Object.fromEntries(Object.keys(before).map((name) => [name, tools.text(name)])) };
  };

  describe(`${languageOf(path).title} conforms`, options, () => {
    test("with a case of every kind", () => {
      expect(renamed.map(([title]) => title)).toEqual(expect.arrayContaining(MUST_RENAME));
      expect(blocked.map(([title]) => title)).toEqual(expect.arrayContaining(MUST_BLOCK));
    });

    test("in maps, symbols, bundles and search", async () => {
      // This comes first because a bundle does not wait long for a server to start.
      expect(await shared.refs({ path, name: "shout" })).toMatch(
        /^Lines with shout: 2 binding-proven, 0 name match, 0 unresolved/,
      );
      expect(await shared.read(path, { map: true })).toMatch(/greet[\s\S]*open/);
      expect(await shared.read(path, { symbol: "Box.open", bundle: false })).toMatch(/^\[method Box\.open/);
      expect(await shared.read(path, { symbol: "greet" })).toMatch(
        /-- uses (?:function |method Box\.)shout[\s\S]*Bundle complete/,
      );
      expect(await shared.search("shout($_)", { path })).toMatch(/^1 match[\s\S]*in (?:function |method Box\.)greet/);
    });

    test.each(badNames)("in refusing the name %s", async (newName, reason) => {
      expect(await failure(shared.rename({ path, name: "shout", newName, apply: true }))).toMatch(reason);
      expect(shared.text(path)).toBe(text);
    });

    test.each(cases.filter(({ reason }) => !reason))("in renaming $title", async (one) => {
      expect(await rename(one)).toEqual({ result: expect.stringMatching(/^Renamed/), files: one.after });
    });

    test.each(cases.filter(({ reason }) => reason))("in blocking on $title", async (one) => {
      const { result, files } = await rename(one);
      expect(result).toMatch(/^Rename blocked/);
      expect(result).toMatch(one.reason);
      expect(files).toEqual(one.before);
    });
  });
  return shared;
}
