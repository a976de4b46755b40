import type { CheckedCall } from "../commands/request.ts";
import type { Report } from "../reports/model.ts";
import { writes } from "../tool.ts";

const NARROWING = ["--changed-since", "--base", "--workspace", "--changed-workspaces", "--diff-file"];

interface Fallow {
  version(): Promise<string | undefined>;
  preview(): Promise<Report>;
}

/** Throws for a fix that is limited to a part of the project, and that Fallow might apply to all of it. */
export async function guardNarrowedFix({ command, options }: CheckedCall, fallow: Fallow): Promise<void> {
  const option = options.find(({ name }) => NARROWING.includes(name))?.name;
  if (!option || (command !== "fix-apply" && command !== "fix-preview")) return;
  // Fallow 3.21 takes these options without a word, and then fixes the whole project.
  const version = await fallow.version();
  if (!version || version.localeCompare("3.54.0", "en", { numeric: true }) < 0) {
    throw new Error(
      `Nothing was changed: Fallow ${version ?? "(version unknown)"} may ignore ${option} and fix the whole project. Use Fallow 3.54 or later, or leave ${option} out to fix everything.`,
    );
  }
  if (!writes(command)) return;
  // Given a ref that git cannot use, Fallow fixes the whole project and only then says so.
  const gap = (await fallow.preview()).degradations.find(({ kind }) => kind === "partial");
  if (gap) throw new Error(`Nothing was changed, because a preview of these fixes was incomplete: ${gap.message}`);
}
