// Takes the README's picture: the demo's edits in the real Pi, in tmux, captured with their colours.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { cleanUp, PACKAGES, REPO_ROOT, startTerminal } from "../testkit/index.ts";
import { EDITS, PROMPT } from "./script.ts";
import { setStage } from "./story.ts";
import { svgOf } from "./svg.ts";

const COLUMNS = 84;
const ANSWER = "The discount is in.";
const LOOK = { settings: { theme: "dark" }, env: { COLORTERM: "truecolor" } };

try {
  const sandbox = await setStage([...EDITS, { step: ANSWER }], LOOK);
  const terminal = await startTerminal({ sandbox, packages: PACKAGES, columns: COLUMNS, rows: 100 });
  await terminal.submit(PROMPT);
  await terminal.waitFor(ANSWER);
  const screen = await terminal.screen({ colour: true });
  const lines = stripVTControlCharacters(screen).split("\n");
  const first = lines.findIndex((line) => line.includes("edit src/cart.ts")) - 1;
  const end = lines.findIndex((line) => line.includes(ANSWER)) - 1;
  writeFileSync(join(REPO_ROOT, "docs/terminal.svg"), svgOf(screen, COLUMNS, first, end));
} finally {
  await cleanUp();
}
