import type { Grammar } from "../grammar.ts";
import { biome } from "./biome.ts";
import { cBuild, ctest } from "./c.ts";
import { cargoBuild, cargoTest } from "./cargo.ts";
import { esbuild } from "./esbuild.ts";
import { eslint } from "./eslint.ts";
import { gitDiff } from "./git-diff.ts";
import { gitLog } from "./git-log.ts";
import { goBuild, goTest } from "./go.ts";
import { jest } from "./jest.ts";
import { gradle, maven } from "./jvm.ts";
import { ava, mocha, nodeTest } from "./node-runners.ts";
import { npm } from "./npm.ts";
import { pnpm } from "./pnpm.ts";
import { pytest } from "./pytest.ts";
import { mypy, pip, ruff } from "./python-tools.ts";
import { tsc } from "./tsc.ts";
import { vite } from "./vite.ts";
import { vitest } from "./vitest.ts";

/** The first that reads the output through is used. A test run may quote any of the others, so the runners lead. */
export const GRAMMARS: readonly Grammar[] = [
  vitest,
  jest,
  pytest,
  gitLog,
  gitDiff,
  nodeTest,
  mocha,
  ava,
  goTest,
  cargoTest,
  ctest,
  maven,
  gradle,
  tsc,
  eslint,
  biome,
  vite,
  esbuild,
  pnpm,
  npm,
  mypy,
  ruff,
  pip,
  cargoBuild,
  goBuild,
  cBuild,
];
