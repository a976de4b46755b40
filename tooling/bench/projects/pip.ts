import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, REPO_ROOT, testRepo } from "../../testkit/index.ts";
import { failureOf, type Project, shell } from "./project.ts";

const EXERCISE = `import importlib, pkgutil, pip._internal as p
for module in pkgutil.walk_packages(p.__path__, "pip._internal."): importlib.import_module(module.name)
from pip._internal.cli.main import main
assert main(["--disable-pip-version-check", "show", "pip"]) == 0
assert main(["--disable-pip-version-check", "install", "--dry-run", "--no-index", "pip"]) == 0
`;

/** The pip of the `python3` on PATH. It comes without tests, so Pyright and two of its commands are the judges. */
export function pip(): Project {
  const cwd = testRepo();
  const locate = "import pip; print(pip.__version__); print(pip.__path__[0])";
  const [version, source = ""] = execFileSync("python3", ["-c", locate], { cwd, encoding: "utf8" }).split("\n");
  cpSync(source, join(cwd, "pip"), { recursive: true, filter: (path) => !path.includes("__pycache__") });
  commitFiles(cwd, { ".gitignore": "__pycache__\n" });
  const problems = async (): Promise<string[]> => {
    const { output } = await shell(cwd, `"${join(REPO_ROOT, "node_modules/.bin/pyright")}" pip/_internal`);
    const typeErrors = output.match(/(?<=^ +)\S.*:\d+(?=:\d+ - error)/gm) ?? [];
    return [...typeErrors, ...(await failureOf(cwd, `python3 -c '${EXERCISE}'`))];
  };
  return { title: `pip ${version}`, cwd, sources: ["pip/_internal/*.py"], problems };
}
