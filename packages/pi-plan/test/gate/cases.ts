import { readFileSync } from "node:fs";

export interface Case {
  command: string;
  label: string;
}

const lines = (name: string): string[] =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8")
    .split(/\r?\n/)
    .filter(Boolean);

export function readSections(name: string): Case[] {
  let label: string | undefined;
  return lines(name).flatMap((line) => {
    const heading = /^\[(allow|confirm|block)\]$/.exec(line)?.[1];
    label = heading ?? label;
    return heading || !label ? [] : [{ command: line.replaceAll("⏎", "\n"), label }];
  });
}

/** Both sets are model-labelled. Their commands are classified and must never be run. */
export const CASE_SETS: Record<string, Case[]> = {
  "plan-gate.jsonl": lines("plan-gate.jsonl").map((line) => JSON.parse(line)),
  "everyday.txt": readSections("everyday.txt"),
};

/** Labelled `read` or `write` by what they would do, and not by what the gate can prove. */
export const UNSEEN: Case[] = lines("unseen.txt").flatMap((line) => {
  const [, label, command] = /^(read|write) (.*)$/.exec(line) ?? [];
  return label && command ? [{ command, label }] : [];
});
