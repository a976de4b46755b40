import { readdir } from "node:fs/promises";
import { resolve } from "node:path";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { listBranches, repositoryRoot } from "pi-workbench-core/git";
import { joinArguments, oneLine } from "pi-workbench-core/host";
import { EFFORTS } from "../findings/schemas.ts";
import { BranchMemory } from "../store/memory.ts";
import { REVIEW_OPTIONS } from "./arguments.ts";
import { SUBCOMMANDS } from "./findings-arguments.ts";

type Choice = Omit<AutocompleteItem, "value">;
type Completions = Promise<AutocompleteItem[] | null>;

const MAX_CHOICES = 50;

export function completeReview(typed: string, cwd: string): Completions {
  return complete(typed, async (partial, earlier) => {
    if (/--focus\s+$/.test(earlier)) return [];
    if (/--sarif\s+$/.test(earlier)) return pathsFor(partial, cwd);
    return [...EFFORTS.map((label) => ({ label })), ...choicesOf(REVIEW_OPTIONS), ...(await targetsFor(partial, cwd))];
  });
}

export function completeSimplify(typed: string, cwd: string): Completions {
  return complete(typed, (partial) => targetsFor(partial, cwd));
}

export function completeFindings(typed: string, cwd: string): Completions {
  return complete(typed, async (_partial, earlier) => {
    if (!earlier.trim()) return choicesOf(SUBCOMMANDS);
    if (!/^\s*\w+(?:\s+F\d+)*\s+$/i.test(earlier)) return [];
    const record = (await BranchMemory.open(await repositoryRoot(cwd))).lastReview();
    return (record?.report.findings ?? []).map(({ id, title }) => ({ label: id, description: oneLine(title, 100) }));
  });
}

async function complete(typed: string, choose: (partial: string, earlier: string) => Promise<Choice[]>): Completions {
  const earlier = typed.slice(0, typed.lastIndexOf(" ") + 1);
  const partial = typed.slice(earlier.length);
  const isInQuotes = /["']/.test(earlier.replace(/"[^"]*"|'[^']*'/g, ""));
  if (!partial || isInQuotes) return null;
  const matches = (await choose(partial, earlier).catch(() => [])).filter(({ label }) => label.startsWith(partial));
  // With a list open, Enter would pick from it instead of running the command as typed.
  const isWhole = matches.some(({ label }) => label === partial || label === `${partial}/`);
  if (isWhole || matches.length === 0) return null;
  return matches.slice(0, MAX_CHOICES).map((choice) => ({ ...choice, value: earlier + joinArguments([choice.label]) }));
}

function choicesOf(table: Record<string, string>): Choice[] {
  return Object.entries(table).map(([usage, description]) => ({ label: usage.replace(/ .*/, ""), description }));
}

async function targetsFor(partial: string, cwd: string): Promise<Choice[]> {
  if (partial.startsWith("-")) return [];
  const rangeStart = /^[^.].*?\.{2,3}/.exec(partial)?.[0] ?? "";
  const branches = await listBranches(cwd).catch(() => []);
  const refs = branches.map(({ name }) => ({ label: rangeStart + name, description: "branch" }));
  return [...refs, ...(await pathsFor(partial, cwd))];
}

async function pathsFor(partial: string, cwd: string): Promise<Choice[]> {
  const folder = partial.slice(0, partial.lastIndexOf("/") + 1);
  const entries = await readdir(resolve(cwd, folder), { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name !== ".git" && name === oneLine(name))
    .map((entry) => ({ label: `${folder}${entry.name}${entry.isDirectory() ? "/" : ""}` }));
}
