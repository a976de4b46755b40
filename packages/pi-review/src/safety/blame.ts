/** Runs the project's check with only these edits in place. */
type Trial<T> = (edits: T[]) => Promise<boolean>;

type Blame<T> = { failedBeforehand: true } | { failedBeforehand: false; keep: T[] };

/**
 * Chooses which edits to keep, given that all of them together fail. Whatever it keeps has passed together.
 * It needs a trial for each edit, and up to two more for each edit that fails alone.
 */
export async function findInnocent<T>(edits: T[], trial: Trial<T>): Promise<Blame<T>> {
  const results = new Map([[edits.map(() => 1).join(""), false]]);
  const passes = async (subset: T[]): Promise<boolean> => {
    const key = edits.map((edit) => Number(subset.includes(edit))).join("");
    const passed = results.get(key) ?? (await trial(subset));
    results.set(key, passed);
    return passed;
  };
  if (!(await passes([]))) return { failedBeforehand: true };

  const keep: T[] = [];
  const suspects: T[] = [];
  for (const edit of edits) {
    if (await passes([edit])) keep.push(edit);
    else suspects.push(edit);
  }

  // An edit also fails alone when it needs another, as a caller needs its renamed function.
  if (suspects.length > 1) {
    for (const suspect of suspects) {
      const others = edits.filter((edit) => edit !== suspect);
      if (await passes(others)) return { failedBeforehand: false, keep: others };
    }
  }
  if (!(await passes(keep))) return { failedBeforehand: false, keep: [] };
  for (const suspect of suspects) if (await passes([...keep, suspect])) keep.push(suspect);
  return { failedBeforehand: false, keep };
}
