import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { TestProjectInlineConfiguration } from "vitest/config";

function project(name: string, folder: string): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      root: join(import.meta.dirname, folder),
      include: ["test/**/*.test.ts"],
      exclude: ["**/node_modules/**", "**/fixtures/**"],
      // The setup file keeps files apart, for less.
      isolate: false,
      fsModuleCache: true,
      setupFiles: [join(import.meta.dirname, "tooling/testkit/isolate.ts")],
      // Most tests start a real Pi, often on a busy machine.
      testTimeout: 180_000,
      hookTimeout: 300_000,
    },
  };
}

const packages = readdirSync(join(import.meta.dirname, "packages"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => project(name === "core" ? "pi-workbench-core" : name, `packages/${name}`));

export default [...packages, project("pi-workbench-tooling", "tooling")];
