import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { CACHE, installPinned, makeOnce, REPO_ROOT, TOOLCHAIN_ENV } from "../testkit/index.ts";

const NPM = ["jest@30.5.2", "eslint@10.17.0", "esbuild@0.28.2", "pnpm@10.34.10", "mocha@12.0.3", "ava@6.4.1"];
const PYPI = ["ruff==0.17.8", "mypy==2.5.0"];
const GRADLE = "9.2.0";

/** Installs the pinned tools that are recorded, and gives the environment in which they run under a new `HOME`. */
export function installPrograms(): { nodeModules: string; env: NodeJS.ProcessEnv } {
  const nodeModules = installPinned(...NPM);
  const python = makeOnce(PYPI.join("+"), (folder) => {
    execFileSync("python3", ["-m", "pip", "install", "--target", folder, ...PYPI]);
  });
  const gradle = makeOnce(`gradle-${GRADLE}`, (folder) => {
    const prefix = join(folder, "prefix");
    execFileSync("micromamba", [
      "create",
      "--yes",
      "--no-deps",
      "--prefix",
      prefix,
      "-c",
      "conda-forge",
      `gradle=${GRADLE}`,
    ]);
  });
  const folders = [
    join(nodeModules, ".bin"),
    join(REPO_ROOT, "node_modules/.bin"),
    join(python, "bin"),
    join(gradle, "prefix/bin"),
  ];
  const env = {
    ...TOOLCHAIN_ENV,
    PATH: [...folders, process.env.PATH].join(delimiter),
    PYTHONPATH: python,
    PIP_CERT: process.env.PIP_CERT,
    PIP_CACHE_DIR: join(CACHE, "pip-cache"),
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    GRADLE_USER_HOME: join(CACHE, "gradle-home"),
  };
  return { nodeModules, env };
}
