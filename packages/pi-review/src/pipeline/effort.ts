import type { Effort } from "../findings/schemas.ts";
import { diffLines } from "../scope/hunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import type { Angle } from "./skills.ts";

export interface Recipe {
  /** Angles for which this gives one name share an agent. */
  finderOf(angle: Angle): string;
  secondHunt: boolean;
  votes: 0 | 1 | 3;
  thinksHarder: boolean;
}

const FEW_LINES = 40;

const HIGH: Recipe = { finderOf: ({ name }) => name, secondHunt: false, votes: 3, thinksHarder: false };

export const RECIPES: Record<Effort, Recipe> = {
  low: { ...HIGH, finderOf: () => "all angles", votes: 0 },
  medium: { ...HIGH, finderOf: ({ group }) => group, votes: 1 },
  high: HIGH,
  xhigh: { ...HIGH, secondHunt: true },
  max: { ...HIGH, secondHunt: true, thinksHarder: true },
};

/** For a few edited lines, each finder's own instructions outweigh the diff, so the angles share fewer finders. */
export function recipeFor(effort: Effort, latestEdits: ReviewScope | undefined): Recipe {
  const recipe = RECIPES[effort];
  const lines = latestEdits?.files.flatMap(({ hunks }) => diffLines(hunks));
  const edited = lines?.filter(({ kind }) => kind === "added" || kind === "removed");
  if (!edited || edited.length > FEW_LINES) return recipe;
  return { ...recipe, finderOf: RECIPES[effort === "low" || effort === "medium" ? "low" : "medium"].finderOf };
}

/** A level above `level`, and at least `high`. Pi lowers it to the most that the model has. */
export function harderThinking(level: string): string {
  if (level === "xhigh" || level === "max") return "max";
  return level === "high" ? "xhigh" : "high";
}
