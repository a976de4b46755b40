import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { messageOf } from "pi-workbench-core/host/text";
import { readVersioned, writeFileAtomically } from "pi-workbench-core/reports";
import { EFFORTS, type Effort } from "../findings/schemas.ts";

const DEFAULT_EFFORT: Effort = "medium";

/** The effort that was typed, which is then remembered, or else the last one. A file that is not understood is left alone. */
export async function chooseEffort(typed: Effort | undefined): Promise<{ effort: Effort; warning?: string }> {
  if (process.env.PI_REVIEW_REMEMBER_EFFORT === "off") return { effort: typed ?? DEFAULT_EFFORT };
  const path = join(getAgentDir(), "pi-review.json");
  try {
    const remembered = readEffort(path);
    if (typed && typed !== remembered) {
      await writeFileAtomically(path, `${JSON.stringify({ version: 1, effort: typed })}\n`);
    }
    return { effort: typed ?? remembered ?? DEFAULT_EFFORT };
  } catch (error) {
    const warning = `The effort cannot be remembered until you repair or delete ${path}: ${messageOf(error)}`;
    return { effort: typed ?? DEFAULT_EFFORT, warning };
  }
}

function readEffort(path: string): Effort | undefined {
  const read = readVersioned(path, { 1: ({ effort }: { effort: unknown }) => EFFORTS.find((name) => name === effort) });
  if (read.status === "ok") return read.value;
  if (read.status === "missing") return undefined;
  throw new Error(read.reason);
}
