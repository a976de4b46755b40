// A result tells the model how to go on. The person at the terminal makes no calls, and needs no hashes.

const CALL = String.raw`(?:read|grep|search|refs|rename|move|rewrite) \{".*\}`;
const PARAMETER = String.raw`(?:apply|exact|literal|all|ignored|multiline|strings|comments|docs|map|detail|include|exclude): (?:true|"\w+"|\[)`;
const WAYS = String.raw`(?:refs|grep|read|search) with |use (?:grep|bash|an anchor)\b`;

/** Each pattern, and what is left of what it finds. */
const ADVICE: [RegExp, string][] = [
  [/^\[It holds your content\b.*\]$/, ""],
  [new RegExp(`[:;.,]? ?(?:[A-Z][a-z ]{0,30}: )?${CALL}`), ""],
  [new RegExp(String.raw`(?<=\.) [A-Z][^.[\]]*\b${PARAMETER}[^.]*?\.(?=$| |\])`, "g"), ""],
  [new RegExp(String.raw`; [^;.()[\]]*?\b(?:${PARAMETER}|${WAYS})[^;.()[\]]*`, "g"), ""],
  [new RegExp(String.raw`(?<=\.) (?:${WAYS})[^.[\]]*\.`, "g"), ""],
  [/\b(\d+):[0-9a-f]{3}\b(?= is| to |[.,]$)/g, "$1"],
];

/** For a line that is not source. Undefined if it is nothing but advice. */
export function withoutAdvice(line: string): string | undefined {
  // These quote the user's own text.
  if (/^(?:== |-- | {2})/.test(line)) return line;
  const rest = ADVICE.reduce((text, [pattern, left]) => text.replace(pattern, left), line);
  return line && /^(?:\[\])?$/.test(rest) ? undefined : rest;
}
