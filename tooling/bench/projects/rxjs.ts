import { cpSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, installPinned, REPO_ROOT, testRepo } from "../../testkit/index.ts";
import { type Project, shell } from "./project.ts";

/** Its package holds no tests, so the compiler is the judge. */
export function rxjs(): Project {
  const cwd = testRepo();
  cpSync(join(installPinned("rxjs@7.8.2"), "rxjs/src"), join(cwd, "src"), {
    recursive: true,
    filter: (path) => !/tsconfig|\.js$/.test(path),
  });
  const compilerOptions = { strict: true, target: "es2022", module: "preserve", noEmit: true, types: [] };
  commitFiles(cwd, { "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }) });
  const problems = async (): Promise<string[]> => {
    const { output } = await shell(cwd, `"${join(REPO_ROOT, "node_modules/.bin/tsc")}" --pretty false`);
    return [...output.matchAll(/^(.*)\((\d+),\d+\): error (TS\d+)/gm)].map((match) => match.slice(1).join(":"));
  };
  return { title: "rxjs 7.8.2", cwd, sources: ["src/*.ts"], problems };
}
