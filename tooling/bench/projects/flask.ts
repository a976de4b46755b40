// A Python package with its tests, from its source distribution, installed as an editable one is.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { commitFiles, makeOnce, REPO_ROOT, writeFiles } from "../../testkit/index.ts";
import { type CompilerError, failureOf, repositoryOf, shell, type TypedProject } from "./project.ts";

const VERSION = "3.1.0";
const DEPENDENCIES = [
  "werkzeug==3.1.3",
  "jinja2==3.1.4",
  "itsdangerous==2.2.0",
  "click==8.1.7",
  "blinker==1.9.0",
  "asgiref==3.8.1",
  "python-dotenv==1.0.1",
  "pytest==8.3.3",
];

interface PyrightReport {
  generalDiagnostics: { file: string; severity: string; rule?: string; message: string }[];
}

function download(folder: string): void {
  const pip = (...args: string[]): unknown => execFileSync("python3", ["-m", "pip", ...args], { cwd: folder });
  pip("download", "--no-deps", "--no-binary", "flask", `flask==${VERSION}`);
  execFileSync("tar", ["-xf", `flask-${VERSION}.tar.gz`], { cwd: folder });
  pip("install", "--target", "dependencies", ...DEPENDENCIES);
  // The tests ask for the package's version, so keep its metadata.
  pip("install", "--no-deps", "--target", "built", `flask==${VERSION}`);
  execFileSync("mv", [`built/flask-${VERSION}.dist-info`, "dependencies"], { cwd: folder });
}

export function flask(): TypedProject {
  const downloaded = makeOnce(`flask==${VERSION}`, download);
  const cwd = repositoryOf(join(downloaded, `flask-${VERSION}`));
  execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd });
  const [python = ""] = readdirSync(join(cwd, ".venv/lib"));
  writeFiles(join(cwd, ".venv/lib", python, "site-packages"), {
    "flask.pth": `${join(cwd, "src")}\n${join(downloaded, "dependencies")}\n`,
  });
  commitFiles(cwd, { ".gitignore": ".venv/\n__pycache__/\n.pytest_cache/\n" });

  const typeErrors = async (paths: string[] = []): Promise<CompilerError[]> => {
    const pyright = join(REPO_ROOT, "node_modules/.bin/pyright");
    const { output } = await shell(cwd, `"${pyright}" --outputjson --pythonpath .venv/bin/python ${paths.join(" ")}`);
    const report: PyrightReport = JSON.parse(output.slice(output.indexOf("{")));
    return report.generalDiagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ file, rule = "syntax", message }) => ({ path: relative(cwd, file), code: rule, message }));
  };
  return {
    title: `Flask ${VERSION}`,
    cwd,
    sources: ["src/flask/*.py"],
    compiler: "pyright",
    typeErrors,
    problems: async () => [
      ...(await typeErrors()).map(({ code }) => code),
      ...(await failureOf(cwd, ".venv/bin/python -m pytest -q -x --tb=short", /\d+ passed/)),
    ],
  };
}
