// All that an extension needs while it registers. One file, because every import here is paid at each start of Pi.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";

export type OutputLevel = "info" | "warning" | "error";

/** The Pi session entry that `showOutput` writes. */
export interface OutputEntry {
  version: 1;
  level: OutputLevel;
  text: string;
  data?: unknown;
}

const COLLAPSED_LINES = 30;

let lastLoad: Promise<unknown> = Promise.resolve();

/**
 * Wraps an `import()` so that it runs once, on first use.
 * Loads take turns: Pi's loader hands a half-evaluated module to an import that overlaps another,
 * as happens when two tool calls arrive together. So `load` must not itself wait for a lazy value.
 */
export function lazy<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    if (!loading) {
      loading = lastLoad.then(load);
      lastLoad = loading.catch(() => {
        loading = undefined;
      });
    }
    return loading;
  };
}

/** Draws what `showOutput` wrote under `type` in the transcript, after a resume too. */
export function registerOutputRenderer(pi: ExtensionAPI, type: string): void {
  pi.registerEntryRenderer<OutputEntry>(type, ({ data }, { expanded }, theme) => {
    if (typeof data?.text !== "string") return undefined;
    const [headline = "", ...rest] = data.text.split("\n");
    const shown = expanded ? rest : rest.slice(0, COLLAPSED_LINES);
    const lines = [theme.fg(data.level === "info" ? "accent" : data.level, headline), ...shown];
    if (shown.length < rest.length) {
      lines.push(theme.fg("muted", `… ${rest.length - shown.length} more lines (expand tool output to see them)`));
    }
    return new Text(lines.join("\n"), 1, 0);
  });
}
