// A CommonJS package, with methods on prototypes and on plain objects, that publishes its tests.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, installPinned } from "../../testkit/index.ts";
import { failureOf, type Project, repositoryOf } from "./project.ts";

const VERSION = "9.3.0";

export function findMyWay(): Project {
  const modules = installPinned(`find-my-way@${VERSION}`, "proxyquire@2.1.3", "rfdc@1.4.1");
  const cwd = repositoryOf(join(modules, "find-my-way"));
  // As in a checkout of it, the dependencies hold no second copy of the package.
  cpSync(modules, join(cwd, "node_modules"), {
    recursive: true,
    filter: (path) => path !== join(modules, "find-my-way"),
  });
  commitFiles(cwd, { ".gitignore": "node_modules\n" });
  return {
    title: `find-my-way ${VERSION}`,
    cwd,
    sources: ["index.js", "lib/*.js"],
    problems: () => failureOf(cwd, "node --test 'test/**/*.test.js'", /pass \d+/),
  };
}
