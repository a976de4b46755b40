import { Readable } from "node:stream";
import { createSandbox, spawnPi, type ToolResult, toolResultsOf, writeFiles } from "../testkit/index.ts";

/** One session of the real Pi with pi-io-tools, in which the benchmark plays the model. Its servers stay warm. */
export interface Agent {
  call(tool: string, args: object): Promise<ToolResult>;
  close(): Promise<void>;
}

/** `fileTools` are the package's settings of that name. The project is trusted. */
export async function startAgent(cwd: string, fileTools: object = {}): Promise<Agent> {
  const calls = new Readable({ objectMode: true, read: () => {} });
  const nextCalls = calls[Symbol.asyncIterator]();
  let pending = Promise.withResolvers<ToolResult>();
  const sandbox = await createSandbox({
    cwd,
    script: async () => (await nextCalls.next()).value,
    // The model is silent for as long as a project's tests take.
    settings: { compaction: { enabled: false }, httpIdleTimeoutMs: 0 },
  });
  writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify({ fileTools }) });
  const args = ["--approve", "--mode", "json", "--no-session", "-p", "go"];
  const pi = await spawnPi({ sandbox, packages: ["pi-io-tools"], args }, (event) => {
    for (const result of toolResultsOf([event])) pending.resolve(result);
  });
  pi.child.stdin.end();

  const ended = async (): Promise<never> => {
    const { code, stderr } = await pi.done;
    throw new Error(`Pi exited with ${code} during a call.\n${stderr}`);
  };
  const agent: Agent = {
    call(tool, args) {
      pending = Promise.withResolvers();
      calls.push({ tool, args });
      return Promise.race([pending.promise, ended()]);
    },
    async close() {
      calls.push(null);
      await pi.done;
    },
  };
  // So that Pi's own start is in no call's time.
  await agent.call("bash", { command: "true" });
  return agent;
}
