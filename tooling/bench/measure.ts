export interface Row {
  work: string;
  /** Our figure over the baseline's, unless `unit` says that it is something else. */
  value: number;
  unit?: string;
  /** Left out for a figure that is only reported. */
  target?: { atMost: number } | { atLeast: number };
  /** The raw figures behind the value. */
  detail: string;
}

/** A file in `suites/` exports one of these as its default. */
export type Suite = () => AsyncIterable<Row>;

/** One run of one side, which returns its own cost. */
export type Trial = () => Promise<number> | number;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** A trial whose cost is the wall time of `work`, in milliseconds. */
export function timed(work: () => unknown): Trial {
  return async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
}

export interface Comparison {
  work: string;
  ours: Trial;
  baseline: Trial;
  atMost?: number;
  pairs?: number;
  costUnit?: string;
}

/** Runs both sides in pairs after one warm-up, swapping which goes first, and reports the median of the pairs' ratios. */
export async function compare({ work, ours, baseline, atMost, pairs = 11, costUnit = "ms" }: Comparison): Promise<Row> {
  await ours();
  await baseline();
  const costs: { ours: number; baseline: number }[] = [];
  for (let pair = 0; pair < pairs; pair++) {
    costs.push(
      pair % 2
        ? { baseline: await baseline(), ours: await ours() }
        : { ours: await ours(), baseline: await baseline() },
    );
  }
  const typical = (side: "ours" | "baseline"): number => Number(median(costs.map((cost) => cost[side])).toPrecision(3));
  return {
    work,
    value: median(costs.map((cost) => cost.ours / cost.baseline)),
    ...(atMost !== undefined && { target: { atMost } }),
    detail: `${typical("ours")} against ${typical("baseline")} ${costUnit}, ${pairs} pairs`,
  };
}
