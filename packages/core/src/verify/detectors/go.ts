import { commandIn } from "../command.ts";
import { type Detector, has, textIn } from "./detector.ts";

const REQUIRED = /^(?:require)?[ \t]+(\S+) v\d/gm;
const REPLACED_BY_A_FOLDER = /^(?:replace)?[ \t]+(\S+)(?: v\S+)? => \./gm;

// `./...` stops at a nested module, so each module has its own run. It compiles the packages without tests too.
export const go: Detector = {
  language: "go",
  markers: /^go\.mod$/,
  detect({ folder, parents }) {
    if (!has(folder, "go.mod")) return undefined;
    const text = textIn(folder, "go.mod");
    const isInWorkspace = [folder, ...parents].some((place) => has(place, "go.work"));
    const local = text.matchAll(isInWorkspace ? REQUIRED : REPLACED_BY_A_FOLDER);
    return {
      commands: [commandIn(folder, "go", "test", "./...")],
      name: /^module\s+(\S+)/m.exec(text)?.[1],
      uses: [...local].map(([, name = ""]) => name),
    };
  },
};
