import type { Grammar } from "../grammar.ts";
import { PatchReader } from "./git-diff.ts";

/** The rest of a message, and the lines of `--stat`, `--summary`, `--name-status` and `--numstat`. */
const BODY =
  /^(?: {4}| \S.* \| +(?:\d|Bin)| \d+ files? changed| (?:create|delete|rename|copy|rewrite|mode) |[AMDT]\t|[RC]\d+\t|[\d-]+\t[\d-]+\t|---$)/;

export const gitLog: Grammar = {
  name: "git log",
  family: "git",
  signature: /^commit [0-9a-f]{7,64}\b.*\r?\n(?:Merge: .*\r?\n)?Author: /m,
  start(digest) {
    const patch = new PatchReader(digest);
    /** The header so far, until the subject completes it. */
    let commit: { at: number; parts: string[] } | undefined;
    let inMessage = false;
    const endHeader = (subject = ""): void => {
      if (commit) digest.main(`${commit.parts.join(" ")}: ${subject}`, commit.at);
      commit = undefined;
    };
    return {
      // fallow-ignore-next-line complexity -- One branch for each kind of line, and their order is the grammar.
      read(line) {
        if (patch.read(line) || !line.trim()) return;
        const [, id, refs = ""] = /^commit ([0-9a-f]{7,64})\b(.*)/.exec(line) ?? [];
        const [, field, value = ""] = /^(Author|Date|Merge): +(.*)/.exec(line) ?? [];
        if (id) {
          patch.endFile();
          endHeader();
          commit = { at: digest.at, parts: [id.slice(0, 9) + refs] };
          inMessage = true;
        } else if (commit && field) commit.parts.push(shortField(field, value));
        else if (commit && line.startsWith("    ")) endHeader(line.trim());
        else if (inMessage && BODY.test(line)) digest.detail(line);
        else {
          // Another format, or a list of bare names, which would lose its commit among the other output.
          if (commit || line.startsWith("diff --cc ") || (inMessage && !/\s/.test(line))) patch.intact = false;
          inMessage = false;
          digest.other(line);
        }
      },
      finish() {
        patch.endFile();
        endHeader();
        return patch.intact ? "passed" : "mismatch";
      },
    };
  },
};

function shortField(field: string, value: string): string {
  if (field === "Merge") return "(merge)";
  if (field === "Author") return value.replace(/ <[^>]*>$/, "");
  return value.replace(/^\w{3} (\w{3} \d+) [\d:]+ (\d{4}) [+-]\d{4}$/, "$1 $2");
}
