import type { Effort } from "../findings/schemas.ts";
import type { Angle } from "./skills.ts";

export interface Recipe {
  /** Angles for which this gives one name share an agent. */
  finderOf(angle: Angle): string;
  secondHunt: boolean;
  votes: 0 | 1 | 3;
  thinksHarder: boolean;
}

const HIGH: Recipe = { finderOf: ({ name }) => name, secondHunt: false, votes: 3, thinksHarder: false };

export const RECIPES: Record<Effort, Recipe> = {
  low: { ...HIGH, finderOf: () => "all angles", votes: 0 },
  medium: { ...HIGH, finderOf: ({ group }) => group, votes: 1 },
  high: HIGH,
  xhigh: { ...HIGH, secondHunt: true },
  max: { ...HIGH, secondHunt: true, thinksHarder: true },
};

/** A level above `level`, and at least `high`. Pi lowers it to the most that the model has. */
export function harderThinking(level: string): string {
  if (level === "xhigh" || level === "max") return "max";
  return level === "high" ? "xhigh" : "high";
}
