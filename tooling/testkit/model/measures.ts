import type { ModelRequest } from "./script.ts";

/** What the input of `requests` costs at Anthropic's prices, in plain tokens. */
export function inputCost(requests: readonly ModelRequest[]): number {
  return requests.reduce(
    (sum, { wire: { tokens } }) => sum + 0.1 * tokens.read + 1.25 * tokens.written + tokens.plain,
    0,
  );
}

/** How many of `requests` paid in full for a block that holds `text`, since it was not read from the cache. */
export function timesPaidFor(requests: readonly ModelRequest[], text: string): number {
  const escaped = JSON.stringify(text).slice(1, -1);
  return requests.filter(({ wire }) => wire.blocks.slice(wire.cachedBlocks).some((block) => block.includes(escaped)))
    .length;
}

/**
 * What a provider would hold against the requests of one conversation: a refusal, a request that does not begin with
 * the one before it, and reasoning that is missing or would be dropped. Leave out the requests of child agents.
 */
export function conversationFaults(requests: readonly ModelRequest[]): string[] {
  return requests.flatMap((request, index) => {
    const previous = requests[index - 1];
    const { refusal, reasoning } = request.wire;
    const faults = previous ? faultsAfter(previous, request) : [];
    if (refusal) faults.push(`was refused: ${refusal}`);
    // What was dropped already in the first request is the doing of whatever came before these.
    const excused = requests[0]?.wire.reasoning.dropped.length;
    if (reasoning.dropped.length > 0 && !excused)
      faults.push(`has ${reasoning.dropped.length} unbound reasoning blocks`);
    return faults.map((fault) => `Request ${index} ${fault}`);
  });
}

function faultsAfter({ wire: before }: ModelRequest, { wire: after }: ModelRequest): string[] {
  const faults: string[] = [];
  const changed = before.blocks.findIndex((block, index) => block !== after.blocks[index]);
  if (changed !== -1)
    faults.push(`changed block ${changed}: ${difference(before.blocks[changed], after.blocks[changed])}`);
  const missing = before.reasoning.issued.filter((signature) => !after.reasoning.replayed.includes(signature));
  if (missing.length > 0) faults.push(`lacks ${missing.length} reasoning blocks of the last answer`);
  return faults;
}

function difference(before = "", after = ""): string {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const around = (text: string): string => text.slice(Math.max(0, same - 60), same + 140);
  return `«${around(before)}» became «${around(after)}»`;
}
