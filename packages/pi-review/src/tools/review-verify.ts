import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { oneLine } from "pi-workbench-core/host/text";
import type { VerifyInput } from "../findings/schemas.ts";
import { whereToRead } from "../pipeline/briefing.ts";
import { verify } from "../pipeline/verify.ts";
import { locateAll, workingCode } from "../scope/code.ts";
import type { ReviewSession } from "../session/state.ts";
import { type RunningCall, withCallTeam } from "./call.ts";

export async function reviewVerify(
  session: ReviewSession,
  { findings, votes = 3 }: VerifyInput,
  call: RunningCall,
): Promise<AgentToolResult<unknown>> {
  if (votes !== 1 && votes !== 3) throw new Error("Two votes can tie. Set votes to 1 or 3.");
  const code = await workingCode(call.ctx.cwd);
  const located = await locateAll(code, findings);
  return withCallTeam(session, call, async (team) => {
    const verdicts = await Promise.all(
      located.map(async (finding) => {
        const { title, file, line } = finding;
        return {
          title,
          file,
          line,
          ...(await verify(team, finding, { votes, shared: whereToRead(code.root, call.ctx.cwd) })),
        };
      }),
    );
    if (team.setting.signal.aborted) throw new Error("The verification was cancelled.");
    const lines = verdicts.flatMap(({ title, file, line, verdict, votes: cast }) => [
      oneLine(`${verdict}: ${file}:${line} ${title}`, 300),
      ...cast.map((vote) => oneLine(`  ${vote.verdict}: ${vote.reason}`, 400)),
    ]);
    return { text: lines.join("\n"), details: { version: 1, verdicts } };
  });
}
