import { join, relative } from "node:path";
import { commandIn, type VerificationCommand } from "../command.ts";
import { type Detector, has, textIn } from "./detector.ts";

const GRADLE_SETTINGS = ["settings.gradle", "settings.gradle.kts"];

export const maven: Detector = {
  language: "jvm",
  markers: /^pom\.xml$/,
  detect({ folder, parents }) {
    if (!has(folder, "pom.xml")) return undefined;
    // A module finds its siblings only in a build of the project that lists them.
    const top = parents.reduce((module, parent) => (listsModule(parent, module) ? parent : module), folder);
    return { commands: [testWith("mvn", process.platform === "win32" ? "mvnw.cmd" : "mvnw", top)] };
  },
};

export const gradle: Detector = {
  language: "jvm",
  markers: /^(?:build|settings)\.gradle(?:\.kts)?$/,
  detect({ folder, parents }) {
    if (!has(folder, "build.gradle", "build.gradle.kts", ...GRADLE_SETTINGS)) return undefined;
    const top = [folder, ...parents].find((candidate) => has(candidate, ...GRADLE_SETTINGS)) ?? folder;
    return { commands: [testWith("gradle", process.platform === "win32" ? "gradlew.bat" : "gradlew", top)] };
  },
};

function listsModule(parent: string, module: string): boolean {
  const listed = textIn(parent, "pom.xml").matchAll(/<module>\s*([^<]*?)\s*<\/module>/g);
  return [...listed].some(([, path = ""]) => relative(join(parent, path), module) === "");
}

function testWith(program: string, wrapper: string, folder: string): VerificationCommand {
  if (!has(folder, wrapper)) return commandIn(folder, program, "test");
  return { ...commandIn(folder, `./${wrapper}`, "test"), program: join(folder, wrapper) };
}
