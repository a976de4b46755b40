import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.ts";

// Workers mostly wait for child processes, so no core is kept back for Vitest itself.
export default defineConfig({ test: { projects, maxWorkers: availableParallelism() } });
