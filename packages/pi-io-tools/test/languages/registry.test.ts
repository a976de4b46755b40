import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LANGUAGES, languageNamed, languageOf, listLanguages } from "../../src/languages/index.ts";
import { TOOLS } from "../../src/tools/definitions.ts";

test("every language's folder takes the conformance suite", () => {
  const folders = readdirSync(join(import.meta.dirname, "../../src/languages"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && existsSync(join(entry.parentPath, entry.name, "bindings.ts")))
    .map(({ name }) => name);
  expect(folders).toContain("python");
  for (const name of folders)
    expect(readFileSync(join(import.meta.dirname, `${name}.test.ts`), "utf8")).toContain("conforms({");
});

test("finds a language by its id or any of its extensions, and lists them", () => {
  for (const language of LANGUAGES) {
    expect(languageNamed(language.id).grammar).toBe(language.grammar);
    for (const extension of language.extensions) expect(languageOf(`a${extension.toUpperCase()}`)).toBe(language);
  }
  expect(listLanguages(LANGUAGES.slice(0, 4))).toBe("JavaScript, TypeScript or Python");
  expect(listLanguages(LANGUAGES.slice(0, 1))).toBe("JavaScript");
});

test("the description of search lists every language", () => {
  const { description } = TOOLS.find(({ name }) => name === "search").definition;
  expect(description.replace("JS, TS", "JavaScript, TypeScript")).toContain(`Find ${listLanguages(LANGUAGES)} code`);
});
