import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { runProcess, SCRIPT_RUNTIME } from "pi-workbench-core/process";
import type { Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import { findUp } from "../../files/find-up.ts";
import { runRipgrep } from "../../files/ripgrep.ts";

// Node keeps the source of its own modules. A runtime that does not prints nothing, which proves nothing.
const ASK_RUNTIME = `const member = new RegExp(process.env.MEMBER, "m");
const sources = Object.values(process.binding("natives")).filter((source) => typeof source === "string");
if (sources.length > 100 && !sources.some((source) => member.test(source))) console.log("absent");`;

/** Whether a dependency or the runtime may have, or may call, a member of the resolver's name. What cannot be read may. */
export async function isKnownOutside({ name, client, signal }: Resolver, tokens: readonly Token[]): Promise<boolean> {
  const word = name.replaceAll("$", "\\$");
  const member = `\\.${word}\\b|\\b${word}\\??\\s*[:(<]`;
  const homes = [...new Set(tokens.map(({ source }) => dirname(source.real)))];
  const dependencies = [...new Set(homes.flatMap(foldersUpFrom))]
    .map((folder) => join(folder, "node_modules"))
    .filter(existsSync);
  if (dependencies.length === 0 && homes.some(hasDependencies)) return true;

  // The runtime's examples, which are in comments, use every name.
  const outsideComments = `^[^*/\\n]*(?:${member})`;
  // TypeScript's declarations of the language and the browser lie beside its server.
  if (await holds(dirname(client.program.command[0] ?? ""), outsideComments, signal)) return true;
  for (const folder of dependencies) if (await holds(folder, member, signal)) return true;
  const [runtime = "", ...flags] = SCRIPT_RUNTIME.command;
  const env = { ...process.env, ...SCRIPT_RUNTIME.env, MEMBER: outsideComments };
  const { stdout } = await runProcess(runtime, [...flags, "-e", ASK_RUNTIME], { env, signal });
  return stdout.trim() !== "absent";
}

async function holds(folder: string, pattern: string, signal: AbortSignal | undefined): Promise<boolean> {
  const args = [
    "--files-with-matches",
    "--no-ignore",
    "--hidden",
    "--glob=*.{js,cjs,mjs,d.ts}",
    "--regexp",
    pattern,
    ".",
  ];
  let isFound = false;
  const complaints = await runRipgrep(folder, args, signal, (records) => {
    isFound ||= records !== "";
  });
  return isFound || complaints.length > 0;
}

function hasDependencies(folder: string): boolean {
  const manifest = findUp(folder, "package.json");
  return manifest !== undefined && Object.keys(parse(readFileSync(manifest, "utf8"))?.dependencies ?? {}).length > 0;
}
