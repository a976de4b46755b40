const MAX_QUOTED_LINES = 6;

/** The user's comments, by the Markdown of the passage that each is about. */
export type Comments = Map<string, string>;

/** One message for the planner. Empty when there is nothing to say. */
export function composeFeedback(overall: string, comments: Comments): string {
  const remarks = [...comments].map(([passage, comment]) => `${quote(passage)}\n\n${comment}`);
  return [overall, ...remarks].filter(Boolean).join("\n\n");
}

function quote(passage: string): string {
  const lines = passage.split("\n");
  const shown = lines.length > MAX_QUOTED_LINES ? [...lines.slice(0, MAX_QUOTED_LINES), "…"] : lines;
  return shown.map((line) => `> ${line}`).join("\n");
}
