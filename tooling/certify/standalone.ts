import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CURRENT_HOST, type Host, installPinned, makeOnce, REPO_ROOT } from "../testkit/index.ts";

export const BUN_VERSION = "1.5.0";

const PI = join(REPO_ROOT, "node_modules/@earendil-works/pi-coding-agent");
const BUN = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
// Those of Pi's own `build:binary` script.
const FLAGS = ["--no-compile-autoload-bunfig", "--no-compile-autoload-dotenv", "--compile-autoload-package-json"];

/** Pi's standalone binary, compiled from the installed Pi once for each machine. Linux and macOS only. */
export function standaloneHost(): Host {
  const { version }: { version: string } = JSON.parse(readFileSync(join(PI, "package.json"), "utf8"));
  const folder = makeOnce(`pi-${version}-on-bun-${BUN_VERSION}`, (cwd) => {
    const bun = join(installPinned(`${BUN}@${BUN_VERSION}`), BUN, "bin/bun");
    execFileSync(bun, ["build", "--compile", ...FLAGS, join(PI, "dist/bun/cli.js"), "--outfile", "pi"], { cwd });
    cpSync(join(PI, "package.json"), join(cwd, "package.json"));
    cpSync(join(PI, "dist/modes/interactive/theme"), join(cwd, "theme"), { recursive: true });
  });
  return { ...CURRENT_HOST, command: [join(folder, "pi")] };
}
