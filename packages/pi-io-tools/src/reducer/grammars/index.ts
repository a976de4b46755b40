import type { Grammar } from "../grammar.ts";
import { biome } from "./biome.ts";
import { esbuild } from "./esbuild.ts";
import { eslint } from "./eslint.ts";
import { gitDiff } from "./git-diff.ts";
import { gitLog } from "./git-log.ts";
import { jest } from "./jest.ts";
import { npm } from "./npm.ts";
import { pnpm } from "./pnpm.ts";
import { pytest } from "./pytest.ts";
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
  tsc,
  eslint,
  biome,
  vite,
  esbuild,
  pnpm,
  npm,
];
