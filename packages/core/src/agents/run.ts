import { describeOutcome, type ProcessOutcome, startProcess, succeeded } from "../process/index.ts";
import type { AgentJob, AgentResult, AgentWork, Assignment } from "./job.ts";
import { type AgentParent, answerToolsOf, childCommand } from "./launch.ts";
import { DEFAULT_MAX_TURNS, maxSpawnDepth, spawnDepth, timeLimits } from "./limits.ts";
import { serveTools } from "./parent-tools.ts";
import { type Phase, Transcript } from "./transcript.ts";
import { NO_WARM_UP, type WarmUp } from "./warm-up.ts";

const STDERR_CHARACTERS = 1000;

// Another extension may keep a finished child alive for ever, or never return from a hook that follows the answer.
const LINGER_MS = { answered: 10_000, settled: 1000 };

/** Runs one child to its end. A child that fails is a result, not an exception. */
export async function runAgent(parent: AgentParent, job: AgentJob, warmUp = NO_WARM_UP): Promise<AgentResult> {
  const assignment = assignmentOf(job);
  const transcript = new Transcript(assignment, { ...warmUp, onProgress: job.onProgress });
  const failed = (reason: string): AgentResult => ({ ...workOf(transcript), status: "failed", reason });
  if (spawnDepth() >= maxSpawnDepth()) {
    return failed(`agents may be nested only ${maxSpawnDepth()} deep (PI_SUBAGENT_MAX_SPAWN_DEPTH)`);
  }

  const { outcome, stderr } = await runChild(parent, job, { assignment, transcript, warmUp });
  if (outcome.kind === "cancelled" && job.signal?.aborted) {
    return { ...workOf(transcript), status: "cancelled", reason: "it was cancelled" };
  }
  // Once the work is over, it does not matter how the process went.
  if (transcript.phase === "working" && !succeeded(outcome)) return failed(describeEnd(outcome, stderr));
  const shortcoming = transcript.shortcoming();
  return shortcoming ? failed(shortcoming) : { ...workOf(transcript), status: "done", answers: transcript.answers };
}

async function runChild(
  parent: AgentParent,
  job: AgentJob,
  { assignment, transcript, warmUp }: { assignment: Assignment; transcript: Transcript; warmUp: WarmUp },
): Promise<{ outcome: ProcessOutcome; stderr: string }> {
  const { totalSeconds, idleSeconds } = timeLimits();
  const { program, args } = childCommand(parent, job);
  const { parentTools = [] } = job;
  const { child, done, stop } = startProcess(program, args, {
    cwd: parent.cwd,
    env: { ...process.env, PI_SUBAGENT_DEPTH: String(spawnDepth() + 1) },
    signal: job.signal,
    timeoutMs: totalSeconds * 1000,
    stdio: parentTools.length > 0 ? ["pipe", "pipe", "pipe", "ipc"] : "pipe",
  });
  if (child) job.onProgress?.({ turns: 0, activity: "starting", usage: transcript.usage });

  let deadline: NodeJS.Timeout | undefined;
  let isWaitingForUs = false;
  const allowTimeFor = (phase: Phase): void => {
    clearTimeout(deadline);
    if (isWaitingForUs) return;
    deadline = setTimeout(stop, phase === "working" ? idleSeconds * 1000 : LINGER_MS[phase]);
  };
  const onWaiting = (isWaiting: boolean): void => {
    isWaitingForUs = isWaiting;
    allowTimeFor(transcript.phase);
  };
  const stopServing = child && serveTools(child, parentTools, { onWaiting });
  let stderr = "";
  child?.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARACTERS);
  });
  child?.stdout?.setEncoding("utf8").on("data", (text: string) => {
    const before = transcript.phase;
    transcript.write(text);
    if (transcript.phase === "working" || transcript.phase !== before) allowTimeFor(transcript.phase);
  });

  // Pi loads its extensions before it reads its input, so a child that waits here is starting up meanwhile.
  await Promise.race([warmUp.ready, done]);
  allowTimeFor("working");
  // As an argument a prompt could be too long, or pass for a flag, a file or a command. Plain input would be trimmed.
  child?.stdin?.end(JSON.stringify(assignment));
  const outcome = await done;
  await stopServing?.();
  clearTimeout(deadline);
  return { outcome, stderr };
}

function assignmentOf(job: AgentJob): Assignment {
  const { shared, prompt, parentTools = [], maxTurns = DEFAULT_MAX_TURNS } = job;
  return {
    prompt: shared ? `${shared}\n\n${prompt}` : prompt,
    sharedLength: shared?.length ?? 0,
    maxTurns,
    answerTools: answerToolsOf(job),
    parentTools: parentTools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    answerWith: job.answerTool?.name,
  };
}

function workOf({ text, earlierText, turns, usage }: Transcript): AgentWork {
  return { text, earlierText, turns, usage };
}

function describeEnd(outcome: ProcessOutcome, stderr: string): string {
  if (outcome.kind === "cancelled") {
    return `it timed out after ${timeLimits().idleSeconds} s of silence (PI_SUBAGENT_IDLE_SECONDS)`;
  }
  if (outcome.kind === "timed-out") return `${describeOutcome("it", outcome)} (PI_SUBAGENT_TIMEOUT_SECONDS)`;
  return [describeOutcome("pi", outcome), stderr.trim()].filter(Boolean).join(": ");
}
