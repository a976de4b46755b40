import { realpath } from "node:fs/promises";
import { messageOf } from "../host/text.ts";
import { describeOutcome, runProcess, succeeded } from "../process/index.ts";
import { withScratch } from "../scratch/directory.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { viewEnvironment } from "./environment.ts";

/** `reason` is whole sentences, and says how to get a sandbox. */
export type SandboxProbe = { available: true } | { available: false; reason: string };

const INSTALL =
  "Install bubblewrap 0.11 or later, with your system's package manager or `conda install -c conda-forge bubblewrap`, so that bwrap is on PATH.";
const PERMIT =
  "It needs Linux 5.11 or later, and user namespaces, which a container or an AppArmor rule may forbid; ask for bwrap to be allowed them.";

let workedWith: string | undefined;

/** Whether views work here, found by making one. A failure is not remembered, since the user may mend it. */
export async function probeSandbox(): Promise<SandboxProbe> {
  const path = process.env.PATH ?? "";
  if (workedWith === path) return { available: true };
  const obstacle = await findObstacle().catch(messageOf);
  if (obstacle) return { available: false, reason: `There is no sandbox here. ${obstacle}` };
  workedWith = path;
  return { available: true };
}

async function findObstacle(): Promise<string | undefined> {
  if (process.platform !== "linux") return "It needs Linux and bubblewrap: run Pi in WSL 2 or a Linux virtual machine.";
  const { outcome, stdout, stderr } = await withScratch("pi-workbench", async (scratch) => {
    const root = await realpath(scratch);
    const args = bubblewrapArguments({ root }, root, ["/bin/sh", "-c", ": > written && echo works"]);
    return runProcess("bwrap", args, { env: viewEnvironment(), timeoutMs: 30_000 });
  });
  if (succeeded(outcome) && stdout === "works\n") return undefined;
  if (outcome.kind === "not-found") return INSTALL;
  if (stderr.includes("Unknown option")) return `This bwrap is too old for overlays. ${INSTALL}`;
  const complaint = stderr.trim().split("\n")[0] || describeOutcome("bwrap", outcome);
  return `bubblewrap cannot make one (${complaint}). ${PERMIT}`;
}
