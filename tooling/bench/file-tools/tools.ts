import { readFileSync } from "node:fs";
import { Ledger } from "../../../packages/pi-io-tools/src/anchors/ledger.ts";
import { Servers } from "../../../packages/pi-io-tools/src/lsp/servers.ts";
import { mergeSettings } from "../../../packages/pi-io-tools/src/settings/resolve.ts";
import type { ToolContext } from "../../../packages/pi-io-tools/src/tools/context.ts";
import { onCleanUp } from "../../testkit/index.ts";
import type { Trial } from "../measure.ts";

export { edit } from "../../../packages/pi-io-tools/src/tools/edit.ts";
export { grep } from "../../../packages/pi-io-tools/src/tools/grep.ts";
export { read } from "../../../packages/pi-io-tools/src/tools/read.ts";
export { refs } from "../../../packages/pi-io-tools/src/tools/refs.ts";
export { search } from "../../../packages/pi-io-tools/src/tools/search.ts";

/** A fresh session of the file tools, with default settings. */
export function sessionIn(cwd: string): ToolContext {
  const servers = new Servers();
  onCleanUp(() => servers.stopAll());
  return {
    cwd,
    settings: mergeSettings([]).fileTools,
    ledger: new Ledger(cwd, () => []),
    servers: async () => servers,
    progress: () => {},
  };
}

/** A trial whose cost is the CPU time, in milliseconds, of this process and of the children that end during it. Linux only. */
export function cpuTimed(work: () => unknown): Trial {
  const used = (): number => {
    const { user, system } = process.cpuUsage();
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
    return (user + system) / 1000 + (Number(fields[13]) + Number(fields[14])) * 10;
  };
  return async () => {
    const start = used();
    await work();
    return used() - start;
  };
}

/** Seeded whole numbers below a bound. */
export function randomFrom(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
