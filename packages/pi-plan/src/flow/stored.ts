// A flow as its session holds it: the latest setup entry, and the latest progress entry.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { fromVersioned } from "pi-workbench-core/reports/versioned";
import { ENTRY } from "../state.ts";
import { type FlowProgress, START } from "./machine.ts";
import type { FlowSetup } from "./setup.ts";

export interface Flow {
  setup: FlowSetup;
  progress: FlowProgress;
  /** Whether the current step was begun in an earlier run. */
  hasBegun: boolean;
}

export function readFlow(entries: readonly SessionEntry[]): Flow | undefined {
  const setup = readEntry<FlowSetup>(entries, ENTRY.flow);
  if (!setup) return undefined;
  const stored = readEntry<FlowProgress>(entries, ENTRY.progress);
  const start: FlowProgress = setup.checks?.commands.length ? { ...START, step: { phase: "precheck" } } : START;
  return { setup, progress: stored ?? start, hasBegun: stored !== undefined };
}

function readEntry<T>(entries: readonly SessionEntry[], type: string): T | undefined {
  const stored = entries.findLast((each) => each.type === "custom" && each.customType === type);
  if (stored?.type !== "custom") return undefined;
  const entry = fromVersioned(stored.data, { 1: (value: T) => value });
  if (entry.status === "ok") return entry.value;
  throw new Error(`This session's flow cannot be used, because ${entry.reason}. Update pi-plan, or start a new flow.`);
}
