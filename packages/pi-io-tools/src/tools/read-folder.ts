import { existsSync } from "node:fs";
import { listFiles } from "../files/file-set.ts";
import type { FoundFile } from "../files/locate.ts";
import { DEPENDENCY_FOLDERS } from "../languages/index.ts";
import { folderTree } from "../output/folder-tree.ts";
import type { ToolOutput } from "../output/listing.ts";
import { noticeOf } from "../search/match-list.ts";
import type { ToolContext } from "./context.ts";

export async function readFolder(folder: FoundFile, { signal }: ToolContext): Promise<ToolOutput> {
  const usual = await listFiles(folder.real, {}, DEPENDENCY_FOLDERS, signal);
  // A folder that is ignored as a whole was asked for all the same.
  const isIgnored = usual.files.length === 0;
  const { files, unlisted } = isIgnored ? await listFiles(folder.real, { ignored: true }, [], signal) : usual;
  const tree = folderTree(folder, files.filter(existsSync), isIgnored ? "" : ", apart from ignored ones");
  const unread = unlisted.map(({ path, reason }) => `${path} ${reason}`);
  return { ...tree, text: [tree.text, ...noticeOf("Not listed", unread)].join("\n") };
}
