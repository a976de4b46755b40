import { isObject, type JsonObject } from "./json.ts";

export interface FoundJson {
  value: JsonObject;
  /** The object exactly as it was printed. */
  text: string;
}

/** Finds Fallow's JSON object in output that a wrapper may have added noise to. Takes linear time. */
export function findJson(output: string): FoundJson | undefined {
  const whole = parse(output.trim());
  if (whole) return whole;
  let best: FoundJson | undefined;
  for (const span of objectSpans(output)) {
    const found = parse(span);
    if (found && (!best || outranks(found, best))) best = found;
  }
  return best;
}

// A wrapper's own log lines may be JSON too.
function outranks(found: FoundJson, best: FoundJson): boolean {
  const marks = ({ value }: FoundJson): number => Number(["kind", "error", "fixes"].some((key) => key in value));
  return (marks(found) - marks(best) || found.text.length - best.text.length) > 0;
}

/** Balanced top-level `{…}` spans. They never overlap, and nothing nested in a cut-off object is among them. */
// fallow-ignore-next-line complexity -- One pass over one state, which helpers would only have to share.
function* objectSpans(text: string): Generator<string> {
  let start = 0;
  let depth = 0;
  let previous = "";
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === "{" && (depth === 0 || (text[index - 1] === "\n" && !"[,:".includes(previous)))) {
      // A brace that starts a line where JSON allows no value shows that the open one was noise.
      start = index;
      depth = opensObject(text, index) ? 1 : 0;
    } else if (depth > 0) {
      if (character === '"') index = endOfString(text, index);
      else if (character === "{") depth++;
      else if (character === "}" && --depth === 0) yield text.slice(start, index + 1);
    }
    if (character > " ") previous = character;
  }
}

function opensObject(text: string, index: number): boolean {
  const firstKey = /\s*"/y;
  firstKey.lastIndex = index + 1;
  return firstKey.test(text);
}

// No JSON string holds a raw line break, so a stray quote spoils one line at most.
function endOfString(text: string, opening: number): number {
  let index = opening + 1;
  while (index < text.length && text[index] !== '"' && text[index] !== "\n") index += text[index] === "\\" ? 2 : 1;
  return index;
}

function parse(text: string): FoundJson | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? { value, text } : undefined;
  } catch {
    return undefined;
  }
}
