import type { Hint } from "pi-workbench-core/ui";
import type { Command } from "pi-workbench-core/ui/navigator";
import type { Entry, Report } from "../reports/model.ts";
import { actionsFor } from "./actions.ts";
import type { Exit } from "./exit.ts";
import { fileCommands, paletteFor } from "./file-actions.ts";

/** Changed by `d`, and kept while a report is open. */
export interface PromptOptions {
  fullDetail: boolean;
}

export function commandsFor(prompt: PromptOptions): Command<Entry, Exit>[] {
  return [
    {
      keys: ["e", "a"],
      help: ["e a", "load the selection, or this finding, into the editor"],
      needsFindings: true,
      run({ chosen }) {
        if (chosen.length === 0) return { kind: "stay", notice: "Select a finding first: only findings can be sent." };
        return { kind: "close", result: { kind: "prompt", entries: chosen } };
      },
    },
    {
      keys: ["d"],
      help: ["d", "add each finding's full JSON to that prompt"],
      needsFindings: true,
      run() {
        prompt.fullDetail = !prompt.fullDetail;
        return { kind: "stay" };
      },
    },
    {
      keys: ["t"],
      help: ["t p", "trace, action palette"],
      run({ current }) {
        const trace = actionsFor(current).find(({ call }) => call.command.startsWith("trace"));
        if (!trace) return { kind: "stay", notice: "There is nothing to trace here." };
        return { kind: "close", result: { kind: "run", call: trace.call } };
      },
    },
    ...fileCommands(),
    {
      keys: ["u"],
      help: ["u", "undo the last fix or suppression"],
      run: () => ({ kind: "close", result: { kind: "act", action: "undo", entries: [] } }),
    },
    {
      keys: ["p"],
      run({ current }) {
        const choices = paletteFor(current);
        if (choices.length === 0) return { kind: "stay", notice: "No action fits the evidence here." };
        return { kind: "menu", menu: { title: "Actions (a write shows its diff and asks first)", choices } };
      },
    },
    {
      keys: ["o"],
      help: ["o", "optional analyses: similar code, runtime coverage"],
      run: () => ({ kind: "close", result: { kind: "optional" } }),
    },
  ];
}

export function keyHintsFor({ findings, records }: Report): Hint[] {
  if (findings.length + records.length === 0) return Object.entries({ o: "optional analyses", q: "close" });
  const selecting = findings.length > 0 ? { s: "select", e: "prompt" } : undefined;
  const writing = findings.length > 0 ? { S: "suppress", F: "fix", u: "undo" } : undefined;
  const others = {
    p: "actions",
    q: "close",
    t: "trace",
    E: "editor",
    ...writing,
    f: "section",
    v: "severity",
    o: "optional analyses",
  };
  return Object.entries({ enter: "open", ...selecting, "/": "search", ...others });
}
