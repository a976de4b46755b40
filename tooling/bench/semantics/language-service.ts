// The baseline for a cold `refs`: node language-service.ts TYPESCRIPT_6 FILE OFFSET, run in the project.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [library = "", file = "", offset] = process.argv.slice(2);
const ts = createRequire(import.meta.url)(library);
const { fileNames, options } = ts.parseJsonConfigFileContent(
  JSON.parse(readFileSync("tsconfig.json", "utf8")),
  ts.sys,
  process.cwd(),
);
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => fileNames,
  getScriptVersion: () => "1",
  getScriptSnapshot: (name: string) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});
if (!service.getReferencesAtPosition(file, Number(offset))?.length)
  throw new Error("The baseline found no references.");
