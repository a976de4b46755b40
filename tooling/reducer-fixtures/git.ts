import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, git, writeFiles } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const source = (file: number, step: number): string =>
  times(120, (n) => `export const value${n} = ${n % 12 === 0 ? step : 0} + ${file};\n`).join("");

function history(directory: string): void {
  git(directory, "init", "--initial-branch=main");
  commitFiles(directory, {
    ...manyFiles(12, (n) => [`src/part${n}.ts`, source(n, 0)]),
    "old name.txt": "kept\n",
    "logo.bin": "\0",
  });
  for (let n = 1; n <= 90; n++)
    commitFiles(directory, { "notes.txt": `${n}\n` }, `Handle error case ${n}\n\nThe parser failed on input ${n}.`);
  git(directory, "mv", "old name.txt", "new name.txt");
  writeFiles(directory, { ...manyFiles(12, (n) => [`src/part${n}.ts`, source(n, 1)]), "logo.bin": "\0\0" });
}

function damagedHistory(directory: string): void {
  history(directory);
  for (const name of ["HEAD~80", "HEAD:src/part8.ts"]) {
    const id = git(directory, "rev-parse", name);
    rmSync(join(directory, ".git/objects", id.slice(0, 2), id.slice(2)));
  }
}

const FILES = [...times(12, (n) => `src/part${n}.ts`), "logo.bin", "new name.txt"];
const SUBJECTS = times(90, (n) => `Handle error case ${n + 1}`);

export const GIT: Tool[] = [
  {
    name: "git",
    versionCommand: "git --version",
    colourFlag: "--color=always",
    scenarios: [
      { name: "diff-passing", prepare: history, command: "git diff {colour} HEAD", facts: FILES },
      { name: "diff-failing", prepare: history, command: "git diff {colour} --exit-code HEAD", facts: FILES },
      {
        name: "diff-crashing",
        prepare: damagedHistory,
        command: "git diff {colour} HEAD",
        facts: ["fatal: unable to read"],
      },
      {
        name: "diff-interrupted",
        prepare: history,
        command: "git diff {colour} HEAD; sleep 600",
        timeout: 2,
        facts: [],
      },
      { name: "log-passing", prepare: history, command: "git log {colour}", facts: SUBJECTS },
      { name: "log-patch", prepare: history, command: "git log {colour} -p -30", facts: SUBJECTS.slice(-30) },
      { name: "log-load-error", prepare: history, command: "git log {colour} nowhere", facts: ["unknown revision"] },
      {
        name: "log-crashing",
        prepare: damagedHistory,
        command: "git log {colour}",
        facts: ["fatal: Failed to traverse parents"],
      },
    ],
  },
];
