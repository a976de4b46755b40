import type { Usage } from "@earendil-works/pi-ai";

/** A tool through which a child must give its answer. Pi checks each call against the JSON Schema. */
export interface AnswerTool {
  name: string;
  description: string;
  parameters: object;
}

export interface AgentJob {
  prompt: string;
  /** Exactly the tools that the child gets, besides `answerTool`. */
  tools: readonly string[];
  /** A pattern as for `pi --model`. The parent's model by default. */
  model?: string;
  /** The parent's level by default. */
  thinking?: string;
  /** The most answers that the model may give: 25 by default. 0 means one answer, with no tools. */
  maxTurns?: number;
  answerTool?: AnswerTool;
  signal?: AbortSignal;
  /** Called when the child starts, and whenever it really does something. */
  onProgress?(progress: AgentProgress): void;
}

export interface AgentProgress {
  turns: number;
  /** `thinking`, or a tool call such as `read src/a.ts`. Not escaped. */
  activity: string;
}

export type AgentResult = {
  /** The child's last words, which may be all that is left of a failed run. */
  text: string;
  turns: number;
  usage: Usage;
} & (
  | {
      status: "done";
      /** The arguments of each accepted call of `answerTool`. */
      answers: unknown[];
    }
  | { status: "failed" | "cancelled"; reason: string }
);

/** What the parent writes to a child's standard input, as JSON. */
export interface Assignment {
  assignment: { prompt: string; maxTurns: number; answerTool?: AnswerTool };
}
