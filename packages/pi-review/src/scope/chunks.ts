import type { FileDiff } from "pi-workbench-core/git";
import { SIGNS } from "../findings/finding.ts";
import { type DiffLine, diffLines } from "./hunks.ts";

/** As much of a diff as one agent is given. */
export interface Chunk {
  files: string[];
  text: string;
}

/** About 15,000 tokens, which leaves an agent room to read the code around the change. */
export const CHUNK_CHARACTERS = 60_000;

/** Packs whole files into chunks. Only a file that is too large alone is divided, and then between lines. */
export function chunkDiffs(files: readonly FileDiff[], limit = CHUNK_CHARACTERS): Chunk[] {
  const chunks: Chunk[] = [];
  for (const file of files) {
    for (const text of renderParts(file, limit)) {
      const last = chunks.at(-1);
      if (last && last.text.length + text.length <= limit) {
        last.text += text;
        last.files.push(file.path);
      } else {
        chunks.push({ files: [file.path], text });
      }
    }
  }
  return chunks;
}

function renderParts(file: FileDiff, limit: number): string[] {
  const { path, status, renamedFrom, before, after } = file;
  const facts = [renamedFrom ? `renamed from ${JSON.stringify(renamedFrom)}` : status];
  if (before && after && before.mode !== after.mode) facts.push(`mode ${before.mode} to ${after.mode}`);
  const heading = `=== ${JSON.stringify(path)} (${facts.join(", ")})`;
  const parts: string[] = [];
  let part = `${heading}\n`;
  let hasLines = false;
  for (const line of diffLines(file.hunks)) {
    const text = renderLine(line, status === "deleted");
    if (hasLines && part.length + text.length > limit) {
      parts.push(part);
      part = `${heading}, continued\n`;
    }
    part += text;
    hasLines = true;
  }
  return [...parts, part];
}

// Models count lines badly, so each line carries the number by which to cite it.
function renderLine({ kind, line, oldLine, text }: DiffLine, isDeletedFile: boolean): string {
  if (kind === "header") return `${text}\n`;
  const number = isDeletedFile ? oldLine : kind === "removed" ? "" : line;
  return `${String(number).padStart(5)} ${SIGNS[kind]}${text}\n`;
}
