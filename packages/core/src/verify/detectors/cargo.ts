import { join } from "node:path";
import { isInside } from "../../host/paths.ts";
import { commandIn } from "../command.ts";
import { type Detector, has, textIn } from "./detector.ts";

export const cargo: Detector = {
  language: "rust",
  markers: /^Cargo\.toml$/,
  detect({ folder, parents }) {
    if (!has(folder, "Cargo.toml")) return undefined;
    // The whole workspace, since its other crates may use this one.
    const top = [folder, ...parents].find((candidate) => workspaceTable(candidate) !== undefined);
    if (top && !excludes(top, folder)) return { commands: [commandIn(top, "cargo", "test", "--workspace")] };
    return { commands: [commandIn(folder, "cargo", "test")] };
  },
};

function workspaceTable(folder: string): string | undefined {
  return textIn(folder, "Cargo.toml")
    .split(/^(?=\[)/m)
    .find((table) => table.startsWith("[workspace]"));
}

function excludes(top: string, folder: string): boolean {
  const list = /^exclude\s*=\s*\[([^\]]*)/m.exec(workspaceTable(top) ?? "")?.[1] ?? "";
  return [...list.matchAll(/["']([^"']+)["']/g)].some(([, path = ""]) => isInside(join(top, path), folder));
}
