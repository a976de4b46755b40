import type { Hint } from "pi-workbench-core/ui";
import type { Command } from "pi-workbench-core/ui/navigator";
import type { Finding } from "../findings/finding.ts";

/** What the navigator closes for. Each but the last is a subcommand of `/findings`. */
export interface Exit {
  action: "fix" | "dismiss" | "reopen" | "open" | "ask" | "post" | "keep" | "undo" | "another-pass";
  findings: Finding[];
}

type Key = Command<Finding, Exit>;

function onSelection(key: string, action: Exit["action"], meaning: string): Key {
  return {
    keys: [key],
    help: [key, meaning],
    needsFindings: true,
    run: ({ chosen }) =>
      chosen.length > 0
        ? { kind: "close", result: { action, findings: chosen } }
        : { kind: "stay", notice: "That is for open findings. r reopens a dismissed one." },
  };
}

function onCurrent(key: string, action: Exit["action"], meaning: string): Key {
  return {
    keys: [key],
    help: [key, meaning],
    run: ({ current }) => (current ? { kind: "close", result: { action, findings: [current] } } : { kind: "stay" }),
  };
}

function onReview(key: string, action: Exit["action"], meaning: string): Key {
  return { keys: [key], help: [key, meaning], run: () => ({ kind: "close", result: { action, findings: [] } }) };
}

export function keysFor(offersAnotherPass: boolean): Key[] {
  const keys = [
    onSelection("F", "fix", "fix the selection, or this finding, under the safety net"),
    onSelection("d", "dismiss", "dismiss it, with a reason"),
    onSelection("a", "ask", "ask the agent about it"),
    onSelection("C", "post", "post it as comments on the pull request"),
    onSelection("t", "keep", "keep the test that reproduced it in the project"),
    onCurrent("r", "reopen", "reopen a dismissed finding"),
    onCurrent("e", "open", "open this finding in $EDITOR"),
    onReview("u", "undo", "undo the last fix"),
  ];
  if (offersAnotherPass) keys.push(onReview("p", "another-pass", "ask for another pass"));
  return keys;
}

export function hintsFor(offersAnotherPass: boolean): Hint[] {
  const pass = offersAnotherPass ? { p: "another pass" } : undefined;
  const others = { "/": "search", e: "editor", a: "ask", C: "post", t: "keep test", r: "reopen" };
  return Object.entries({ enter: "open", ...pass, s: "select", F: "fix", d: "dismiss", q: "close", ...others });
}
