import { expect, it } from "vitest";
import { createInstallation, MAIN_JOBS } from "../certify/jobs.ts";
import { startRegistry } from "../testkit/index.ts";

it("installs pi-fallow and pi-repo-state from a registry, and uses both outside the checkout", async () => {
  const names = ["pi-fallow", "pi-repo-state"];
  const registry = await startRegistry();
  const installation = await createInstallation({ env: registry.env });
  for (const name of names) {
    await registry.addWorkspace(name);
    await installation.manage("install", `npm:${name}`);
  }
  expect(registry.lookups).toContain("pi-workbench-core");
  for (const name of names) await MAIN_JOBS[name](installation);
});
