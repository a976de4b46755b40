import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { createSandbox, onCleanUp, packageDirectory } from "../../testkit/index.ts";
import { type Trial, timed } from "../measure.ts";

/**
 * Starts Pi in RPC mode, and returns a trial that times one `/fallow` up to its response.
 * The test kit's client would add its own polling and the parsing of every event to that time.
 */
export async function startTimedPi(cwd: string, extraEnv: NodeJS.ProcessEnv): Promise<Trial> {
  const { host, env } = await createSandbox({ cwd, env: extraEnv });
  const args = [host.cli, "-e", packageDirectory("pi-fallow"), "--mode", "rpc", "--no-session"];
  const pi = spawn(host.node, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  onCleanUp(() => pi.kill());
  const lines = createInterface({ input: pi.stdout });
  let hasReport = false;
  lines.on("line", (line) => {
    hasReport ||= /Fallow [\d.]+ issues: \d+ findings/.test(line.slice(0, 1000));
    if (line.slice(0, 100).includes('"type":"response"')) lines.emit("response");
  });
  return timed(async () => {
    hasReport = false;
    pi.stdin.write(`${JSON.stringify({ type: "prompt", message: "/fallow" })}\n`);
    await once(lines, "response", { signal: AbortSignal.timeout(300_000) });
    if (!hasReport) throw new Error("/fallow gave no report.");
  });
}
