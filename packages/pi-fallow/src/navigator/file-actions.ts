import type { Command, Menu } from "pi-workbench-core/ui/navigator";
import { suppressionsFor } from "../changes/suppress.ts";
import { describeCall } from "../commands/request.ts";
import { isPast } from "../history/compare.ts";
import type { Entry } from "../reports/model.ts";
import { actionsFor } from "./actions.ts";
import type { Act, Exit } from "./exit.ts";

interface FileAction {
  key: string;
  action: Act["action"];
  label: string;
  help: string;
  /** Why it cannot be done to this entry. */
  obstacle(entry: Entry): string | false;
}

const FILE_ACTIONS: FileAction[] = [
  {
    key: "E",
    action: "edit",
    label: "Open in the editor",
    help: "open the file at this line in $EDITOR",
    obstacle: ({ places }) => places.length === 0 && "This names no file.",
  },
  {
    key: "S",
    action: "suppress",
    label: "Suppress with a comment",
    help: "suppress the selection, or this finding, with a comment",
    obstacle: (entry) =>
      suppressionsFor(entry).length === 0 &&
      `No comment can silence this.${entry.doubt ? " Enter shows the setting that can." : ""}`,
  },
  {
    key: "F",
    action: "fix",
    label: "Apply this one fix",
    help: "apply Fallow's fix for this finding alone",
    obstacle: ({ autoFixable }) => !autoFixable && "Fallow has no safe fix for this. E opens it in your editor.",
  },
];

function obstacleTo({ action, obstacle }: FileAction, entry: Entry): string | false {
  return action !== "edit" && isPast(entry) ? "Only a current finding can be changed." : obstacle(entry);
}

export function fileCommands(): Command<Entry, Exit>[] {
  return FILE_ACTIONS.map(commandFor);
}

function commandFor(fileAction: FileAction): Command<Entry, Exit> {
  const { key, action, help } = fileAction;
  return {
    keys: [key],
    help: [key, help],
    needsFindings: action !== "edit",
    run({ chosen, current }) {
      const entries = action === "suppress" ? chosen : [current ?? []].flat();
      const obstacles = entries.map((entry) => obstacleTo(fileAction, entry));
      if (obstacles.includes(false)) return { kind: "close", result: { kind: "act", action, entries } };
      return { kind: "stay", notice: obstacles[0] || "Move to a finding first." };
    },
  };
}

/** The questions that can be asked about an entry, then what can be done to its file. */
export function paletteFor(entry: Entry | undefined): Menu<Exit>["choices"] {
  if (!entry) return [];
  const queries = actionsFor(entry).map(({ label, call }) => ({
    label,
    detail: describeCall(call),
    result: { kind: "run", call } as const,
  }));
  const writes = FILE_ACTIONS.filter((fileAction) => !obstacleTo(fileAction, entry)).map(({ key, action, label }) => ({
    label,
    detail: `key ${key}`,
    result: { kind: "act", action, entries: [entry] } satisfies Act,
  }));
  return [...queries, ...writes];
}
