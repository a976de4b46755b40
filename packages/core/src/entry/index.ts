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

/** The parts of a JSON Schema that say which fields may be left out. */
interface FieldSchema {
  properties?: Record<string, FieldSchema>;
  required?: readonly string[];
  items?: FieldSchema;
}

/** Says where `0`, `""`, `false` or `[]` means something. `fields` is the object that holds it, as the model sent it. */
export type Meaningful = Record<string, true | ((fields: Record<string, unknown>) => boolean)>;

/**
 * A tool's arguments without the optional fields that hold `0`, `""`, `false`, `[]` or `null`, at any depth.
 * Models that must send every field fill the unwanted ones so. Call it in `prepareArguments`; `input` is not changed.
 */
export function withoutFillers<T = never>(input: unknown, parameters: object, meaningful: Meaningful = {}): T {
  const { properties = {}, required = [], items = {} } = parameters as FieldSchema;
  if (Array.isArray(input)) return input.map((item) => withoutFillers(item, items, meaningful)) as T;
  if (typeof input !== "object" || input === null) return input as T;

  const fields = input as Record<string, unknown>;
  const isGiven = ([name, value]: [string, unknown]): boolean => {
    if (!isFiller(value) || required.includes(name) || !Object.hasOwn(properties, name)) return true;
    const rule = meaningful[name];
    return value !== null && (rule === true || rule?.(fields) === true);
  };
  const given = Object.entries(fields).filter(isGiven);
  const cleaned = given.map(([name, value]) => [name, withoutFillers(value, properties[name] ?? {}, meaningful)]);
  return Object.fromEntries(cleaned) as T;
}

function isFiller(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : value === null || value === 0 || value === "" || value === false;
}

/** Whether this Pi is a child agent, which a package started for one job and which no person watches. */
export function isChildAgent(): boolean {
  return Number(process.env.PI_SUBAGENT_DEPTH) > 0;
}
