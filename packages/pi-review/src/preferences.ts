import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { messageOf } from "pi-workbench-core/host/text";
import { writeFileAtomically } from "pi-workbench-core/reports";
import type { Effort } from "./pipeline/effort.ts";
import { EFFORTS } from "./tools/schemas.ts";

const DEFAULT_EFFORT: Effort = "medium";

/** The effort that was typed, which is then remembered, or else the last one. A file that is not understood is left alone. */
export async function chooseEffort(typed: Effort | undefined): Promise<{ effort: Effort; warning?: string }> {
  if (process.env.PI_REVIEW_REMEMBER_EFFORT === "off") return { effort: typed ?? DEFAULT_EFFORT };
  const path = join(getAgentDir(), "pi-review.json");
  try {
    const remembered = await readEffort(path);
    if (typed && typed !== remembered)
      await writeFileAtomically(path, `${JSON.stringify({ version: 1, effort: typed })}\n`);
    return { effort: typed ?? remembered ?? DEFAULT_EFFORT };
  } catch (error) {
    const warning = `The effort cannot be remembered until you repair or delete ${path}: ${messageOf(error)}`;
    return { effort: typed ?? DEFAULT_EFFORT, warning };
  }
}

async function readEffort(path: string): Promise<Effort | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!bytes) return undefined;
  const stored: { version?: unknown; effort?: unknown } | null = JSON.parse(new TextDecoder().decode(bytes));
  const effort = EFFORTS.find((name) => name === stored?.effort);
  if (stored?.version !== 1 || !effort) throw new Error(`it should hold "version": 1 and an "effort" such as "medium"`);
  return effort;
}
