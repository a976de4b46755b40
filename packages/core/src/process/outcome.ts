/** How a process ended. Only `not-found` and `not-started` mean that it never ran. */
export type ProcessOutcome =
  | { kind: "exited"; code: number }
  | { kind: "killed"; signal: string }
  | { kind: "timed-out"; timeoutMs: number }
  | { kind: "cancelled" }
  | { kind: "not-found" }
  | { kind: "not-started"; reason: string };

export function succeeded(outcome: ProcessOutcome): boolean {
  return outcome.kind === "exited" && outcome.code === 0;
}

/** A clause such as `git exited 128`, without a full stop. */
export function describeOutcome(program: string, outcome: ProcessOutcome): string {
  switch (outcome.kind) {
    case "exited":
      return `${program} exited ${outcome.code}`;
    case "killed":
      return `${program} was killed by ${outcome.signal}`;
    case "timed-out":
      return `${program} timed out after ${outcome.timeoutMs / 1000} s`;
    case "cancelled":
      return `${program} was cancelled`;
    case "not-found":
      return `${program} was not found`;
    case "not-started":
      return `${program} could not start: ${outcome.reason}`;
  }
}
