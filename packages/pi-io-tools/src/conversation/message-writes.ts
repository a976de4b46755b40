import type { SessionEntry } from "@earendil-works/pi-coding-agent";

/** Whether a call leaves its files unchecked or half changed. `rename` and `move` write only what adds no error. */
export function isPartialWrite(name: string, { apply }: Record<string, unknown>): boolean {
  return name === "edit" || name === "write" || (name === "rewrite" && apply === true);
}

/** The tools of such writes before and after a call in the model's last message. None for a script's call. */
export function writesAround(
  toolCallId: string,
  branch: readonly SessionEntry[],
): Record<"before" | "after", string[]> {
  const message = branch
    .flatMap((entry) => (entry.type === "message" ? [entry.message] : []))
    .findLast((candidate) => candidate.role === "assistant");
  const calls = message?.content.filter((block) => block.type === "toolCall") ?? [];
  const own = calls.findLastIndex(({ id }) => id === toolCallId);
  const among = (some: typeof calls): string[] =>
    own < 0 ? [] : some.filter((call) => isPartialWrite(call.name, call.arguments)).map(({ name }) => name);
  return { before: among(calls.slice(0, own)), after: among(calls.slice(own + 1)) };
}
