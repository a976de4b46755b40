import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gitAnswer } from "../git/run.ts";
import { statIfPresent } from "../git/working-files.ts";
import { withScratch } from "../scratch/directory.ts";
import { shellVerification, type VerificationCommand } from "../verify/command.ts";
import { runVerification, type Verification, type VerifyOptions } from "../verify/run.ts";
import { layEdit, layFile, type ViewEdit, type ViewFile } from "./additions.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { dropStaleBytecode } from "./bytecode.ts";
import { prepareDeletions } from "./deletions.ts";
import { viewEnvironment, withCacheFolders } from "./environment.ts";
import { ViewError } from "./error.ts";
import { emptyLayer, type Layer, layTree, listNames, type ViewSource } from "./layer.ts";
import type { ViewedTree } from "./mounts.ts";
import { makePlainCopy } from "./plain-copy.ts";
import { probeSandbox } from "./probe.ts";

export interface ViewPlace {
  /** The top of the working tree. Without a `tree` to show, it need not be a repository. */
  root: string;
  /** `root` by default. */
  cwd?: string;
}

export interface ViewRequest extends ViewPlace, Omit<VerifyOptions, "env"> {
  /** A shell line. */
  command: string;
  /** The system's by default. */
  shell?: string;
  /** The working tree as it is, by default. */
  tree?: ViewSource;
  /** Laid on top of the tree. */
  files?: readonly ViewFile[];
  /** Made after the files are laid. */
  edits?: readonly ViewEdit[];
  /** Added to the few of our variables that the command gets. */
  env?: Record<string, string>;
  /** Runs in a copy, with no sandbox. Only after `askForPlainCopy`. */
  plainCopy?: boolean;
}

export const VIEW_NOTICE = "This ran in a throw-away view: nothing that it wrote was kept, and it had no network.";

/**
 * Runs a command on a snapshot of the tree, at the tree's own path, and keeps nothing that it writes.
 * A command that fails is a result. A view that cannot be made is a `ViewError`.
 */
export async function runInView(request: ViewRequest): Promise<Verification> {
  const { tree, files = [], edits = [], plainCopy, signal } = request;
  if (!plainCopy) await requireSandbox();
  const place = await realPlace(request);
  const isLive = !tree && files.length === 0 && edits.length === 0;
  if (isLive && !plainCopy) return runSandboxed(request, place, []);

  return withScratch("pi-workbench", async (scratch) => {
    const layer = await emptyLayer(place.root, await realpath(scratch));
    try {
      await fill(layer, request);
      if (plainCopy) return await runInCopy(request, place.cwd, layer);
    } catch (error) {
      if (!signal?.aborted) throw error;
      // With the signal aborted this starts nothing, and gives the usual result of a cancelled command.
      return runVerification(commandOf(request, place.cwd), { signal });
    }
    const { prelude, inputs } = await prepareDeletions(layer);
    return runSandboxed(request, { ...place, layer: layer.folder, inputs }, prelude);
  });
}

/**
 * The whole command line that runs `command` in a view of the working tree as it is, for a caller that starts it by
 * other means. The view ends with the process that starts it, so a shell should `exec` it.
 */
export async function viewCommand(request: ViewPlace, command: readonly string[]): Promise<string[]> {
  await requireSandbox();
  const place = await realPlace(request);
  // Not bwrap's --clearenv: its own process stays in the view, where its environment can be read.
  const variables = Object.entries(withCacheFolders(viewEnvironment())).map(([name, value]) => `${name}=${value}`);
  return ["/usr/bin/env", "-i", ...variables, "bwrap", ...bubblewrapArguments(place, place.cwd, command)];
}

type RealPlace = ViewedTree & { cwd: string };

async function requireSandbox(): Promise<void> {
  const probe = await probeSandbox();
  if (!probe.available) throw new ViewError(probe.reason);
}

async function realPlace(place: ViewPlace): Promise<RealPlace> {
  const root = await realpath(place.root);
  const given = resolve(root, place.cwd ?? ".");
  // The folder may exist only in the snapshot.
  const cwd = await realpath(given).catch(() => given);
  const isLinked = statIfPresent(Buffer.from(join(root, ".git")))?.isFile();
  const common = isLinked ? await gitAnswer(root, ["rev-parse", "--git-common-dir"]) : undefined;
  return { root, cwd, gitDirectory: common && resolve(root, common) };
}

async function fill(layer: Layer, { tree, files = [], edits = [], signal }: ViewRequest): Promise<void> {
  const [pythonSources = []] = tree
    ? await Promise.all([listNames(layer.root, ["ls-files", "-z", "*.py"], { signal }), layTree(layer, tree, signal)])
    : [];
  for (const file of files) layFile(layer, file);
  for (const edit of edits) layEdit(layer, edit);
  dropStaleBytecode(layer, pythonSources);
}

function commandOf({ command, shell }: ViewRequest, cwd: string): VerificationCommand {
  return shell ? { display: command, program: shell, args: ["-c", command], cwd } : shellVerification(command, cwd);
}

function runSandboxed(request: ViewRequest, place: RealPlace, prelude: string[]): Promise<Verification> {
  const { display, program, args } = commandOf(request, place.cwd);
  const inView = bubblewrapArguments(place, place.cwd, [...prelude, program, ...args]);
  const env = { ...withCacheFolders(viewEnvironment()), ...request.env };
  return runVerification({ display, program: "bwrap", args: inView, cwd: "/" }, { ...request, env });
}

async function runInCopy(request: ViewRequest, cwd: string, layer: Layer): Promise<Verification> {
  const copy = await makePlainCopy(layer, resolve(layer.folder, ".."), request.signal);
  const command = commandOf({ ...request, command: copy.repoint(request.command) }, copy.repoint(cwd));
  const env = copy.environment({ ...viewEnvironment(), ...request.env });
  const result = await runVerification({ ...command, display: request.command }, { ...request, env });
  return { ...result, output: copy.pointBack(result.output) };
}
