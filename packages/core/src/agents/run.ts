import { describeOutcome, startProcess, succeeded } from "../process/index.ts";
import type { AgentJob, AgentResult, Assignment } from "./job.ts";
import { type AgentParent, childCommand } from "./launch.ts";
import { DEFAULT_MAX_TURNS, maxSpawnDepth, spawnDepth, timeLimits } from "./limits.ts";
import { Transcript } from "./transcript.ts";

const STDERR_CHARACTERS = 1000;

/** Runs one child to its end. A child that fails is a result, not an exception. */
export async function runAgent(parent: AgentParent, job: AgentJob): Promise<AgentResult> {
  const { prompt, maxTurns = DEFAULT_MAX_TURNS, answerTool, signal, onProgress } = job;
  const transcript = new Transcript(answerTool?.name, onProgress);
  const soFar = (): Pick<AgentResult, "text" | "turns" | "usage"> => {
    const { text, turns, usage } = transcript;
    return { text, turns, usage };
  };
  const failed = (reason: string): AgentResult => ({ ...soFar(), status: "failed", reason });
  if (spawnDepth() >= maxSpawnDepth()) {
    return failed(`agents may be nested only ${maxSpawnDepth()} deep (PI_SUBAGENT_MAX_SPAWN_DEPTH)`);
  }

  const { totalSeconds, idleSeconds } = timeLimits();
  const { program, args } = childCommand(parent, job);
  const env = { ...process.env, PI_SUBAGENT_DEPTH: String(spawnDepth() + 1) };
  const { child, done, stop } = startProcess(program, args, {
    cwd: parent.cwd,
    env,
    signal,
    timeoutMs: totalSeconds * 1000,
  });
  if (child) onProgress?.({ turns: 0, activity: "starting" });
  const silence = setTimeout(stop, idleSeconds * 1000);
  let stderr = "";
  child?.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARACTERS);
  });
  child?.stdout?.setEncoding("utf8").on("data", (text: string) => {
    silence.refresh();
    transcript.write(text);
  });
  // As an argument a prompt could be too long, or pass for a flag, a file or a command. Plain input would be trimmed.
  child?.stdin?.end(JSON.stringify({ assignment: { prompt, maxTurns, answerTool } } satisfies Assignment));
  const outcome = await done;
  clearTimeout(silence);

  if (outcome.kind === "cancelled") {
    if (signal?.aborted) return { ...soFar(), status: "cancelled", reason: "it was cancelled" };
    return failed(`it timed out after ${idleSeconds} s of silence (PI_SUBAGENT_IDLE_SECONDS)`);
  }
  if (outcome.kind === "timed-out") return failed(`${describeOutcome("it", outcome)} (PI_SUBAGENT_TIMEOUT_SECONDS)`);
  if (!succeeded(outcome)) return failed([describeOutcome("pi", outcome), stderr.trim()].filter(Boolean).join(": "));
  const shortcoming = transcript.shortcoming(maxTurns);
  return shortcoming ? failed(shortcoming) : { ...soFar(), status: "done", answers: transcript.answers };
}
