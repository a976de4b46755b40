import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trials: { type: "string" },
    seed: { type: "string", default: "7" },
    only: { type: "string" },
    against: { type: "string" },
    verbose: { type: "boolean", default: false },
  },
});

function wholeNumber(name: string, text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  console.error(`--${name} takes a whole number from 1 up, not "${text}".`);
  process.exit(2);
}

/** The command line of `npm run bench`. */
export const OPTIONS = {
  suites: positionals,
  /** Replaces each row's number of random trials, for a quick sample. */
  trials: values.trials === undefined ? undefined : wholeNumber("trials", values.trials),
  seed: wholeNumber("seed", values.seed),
  /** The languages to run, in a suite that has several. */
  only: values.only?.split(","),
  /** An installed checkout of an earlier commit, for the rows that compare with one. */
  against: values.against,
  /** Also prints what was refused, and why. What went wrong is always printed. */
  verbose: values.verbose,
};

export function chosen<T extends { language: string }>(all: readonly T[]): T[] {
  return all.filter(({ language }) => OPTIONS.only?.includes(language) ?? true);
}
