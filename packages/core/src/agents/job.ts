import type { Usage } from "@earendil-works/pi-ai";
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

/** A tool through which a child must give its answer. Pi checks each call against the JSON Schema. */
export interface AnswerTool {
  name: string;
  description: string;
  parameters: object;
  /** A stricter schema that calls must also meet, for rules that a provider's strict mode does not take. */
  checkedAgainst?: object;
  constrainedSampling?: ToolDefinition["constrainedSampling"];
}

/** A tool that the child calls and the parent runs, so that the parent sees for itself what happened. */
export interface ParentTool {
  name: string;
  description: string;
  parameters: object;
  /** `input` has been checked against `parameters`. What it throws is the call's error. */
  execute(input: unknown, signal: AbortSignal): Promise<string>;
}

export interface ParentCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ParentReply {
  id: string;
  text: string;
  isError: boolean;
}

export interface AgentJob {
  /**
   * Text that comes before `prompt`, and that other jobs have too. The provider is paid once to cache it for all those
   * with the same model, thinking level and tools.
   */
  shared?: string;
  prompt: string;
  /** Exactly the tools that the child gets, besides its answer tools and `parentTools`. */
  tools: readonly string[];
  /** A pattern as for `pi --model`. The parent's model by default. */
  model?: string;
  /** The parent's level by default. */
  thinking?: string;
  /** The most answers that the model may give: 25 by default. 0 means one answer, with no tools. */
  maxTurns?: number;
  answerTool?: AnswerTool;
  /** The answer tools of other jobs. They are listed, so that the jobs can share a cache, but their calls are refused. */
  otherAnswerTools?: readonly AnswerTool[];
  parentTools?: readonly ParentTool[];
  signal?: AbortSignal;
  /** Called when the child starts, and whenever it really does something. */
  onProgress?(progress: AgentProgress): void;
}

export interface AgentProgress {
  turns: number;
  /** `thinking`, or a tool call such as `read src/a.ts`. Not escaped. */
  activity: string;
  /** What it has used so far. */
  usage: Usage;
}

export interface AgentWork {
  /** The child's last words, which may be all that is left of a failed run. */
  text: string;
  /** All that it wrote before those, as beside its tool calls. Its last words may be no more than "see above". */
  earlierText: string;
  turns: number;
  usage: Usage;
}

export type AgentResult = AgentWork &
  (
    | {
        status: "done";
        /** The arguments of each accepted call of `answerTool`. */
        answers: unknown[];
      }
    | { status: "failed" | "cancelled"; reason: string }
  );

/** What the parent writes to a child's standard input, as JSON. */
export interface Assignment {
  prompt: string;
  /** How much of the prompt's start other children have too. */
  sharedLength: number;
  maxTurns: number;
  answerTools: AnswerTool[];
  parentTools: Omit<ParentTool, "execute">[];
  /** The name of the one answer tool that this child is to call. */
  answerWith?: string;
}
