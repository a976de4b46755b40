import { devNull } from "node:os";

/**
 * How to run a JavaScript file on the runtime that runs Pi, so that no Node need be on `PATH`.
 * Pi's standalone binary acts as Bun when asked to. Bun would then obey the working folder's `bunfig.toml`, which can
 * run a project's code, load its `.env`, and download any package that the script fails to find.
 */
export const SCRIPT_RUNTIME: { command: string[]; env: NodeJS.ProcessEnv } = process.versions.bun
  ? { command: [process.execPath, `--config=${devNull}`, "--no-env-file", "--no-install"], env: { BUN_BE_BUN: "1" } }
  : { command: [process.execPath], env: {} };
