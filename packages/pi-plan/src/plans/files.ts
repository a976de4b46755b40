import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "pi-workbench-core/host";
import type { Plan } from "../state.ts";

// At up to four bytes a character, this stays within every file system's limit on a name.
const MAX_SLUG_CHARACTERS = 50;
const MAX_PLAN_BYTES = 1024 * 1024;

/** Saves a plan under a name that nothing has yet. */
export async function savePlan(directory: string, title: string, content: string, now = new Date()): Promise<Plan> {
  if (content.trim() === "") throw new Error("The plan is empty. Put its whole Markdown text in `content`.");
  const heading = /^\s*# /.test(content) ? "" : `# ${title.replace(/\s+/g, " ").trim() || "Plan"}\n\n`;
  const text = `${heading}${content}${content.endsWith("\n") ? "" : "\n"}`;
  if (Buffer.byteLength(text) > MAX_PLAN_BYTES) throw new Error("The plan is over 1 MB. Shorten it.");
  const stem = `${now.toISOString().slice(0, 19).replaceAll(":", "-")}-${slug(title)}`;
  await mkdir(directory, { recursive: true }).catch((cause) => {
    throw new Error(`The folder for plans cannot be made: ${messageOf(cause)}`, { cause });
  });
  for (let copy = 1; ; copy++) {
    const path = join(directory, `${stem}${copy > 1 ? `-${copy}` : ""}.md`);
    try {
      await writeFile(path, text, { flag: "wx" });
      return { path, text };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** The plan as it is on disk now, with whatever the user has changed. */
export async function readPlan(path: string): Promise<Plan> {
  try {
    if ((await stat(path)).size > MAX_PLAN_BYTES) throw new Error("it is over 1 MB");
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)).replaceAll("\r\n", "\n");
    if (text.trim() === "") throw new Error("it is empty");
    return { path, text };
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === "ENOENT" ? "it no longer exists" : messageOf(cause);
    throw new Error(`The plan ${path} cannot be used: ${reason}. Fix the file, or ask for a new plan.`, { cause });
  }
}

function slug(title: string): string {
  const characters = [
    ...title
      .normalize("NFC")
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
      .replace(/^-/, ""),
  ];
  return characters.slice(0, MAX_SLUG_CHARACTERS).join("").replace(/-$/, "") || "plan";
}
