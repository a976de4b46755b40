import { commandIn } from "../command.ts";
import { type Detector, has } from "./detector.ts";

// `./...` stops at a nested module, so each module has its own run. It compiles the packages without tests too.
export const go: Detector = {
  language: "go",
  markers: /^go\.mod$/,
  detect: ({ folder }) =>
    has(folder, "go.mod") ? { commands: [commandIn(folder, "go", "test", "./...")] } : undefined,
};
