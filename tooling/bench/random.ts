import { randomFrom } from "./file-tools/tools.ts";
import { OPTIONS } from "./options.ts";

/** Choices that follow from `--seed`. */
export class Random {
  readonly below = randomFrom(OPTIONS.seed);

  pick<T>(items: readonly T[]): T {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new Error("There is nothing left to draw from.");
    return item;
  }

  /** Picks an item and removes it. */
  take<T>(items: T[]): T {
    const item = this.pick(items);
    items.splice(items.indexOf(item), 1);
    return item;
  }
}
