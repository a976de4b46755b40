import type { Rule, Run } from "../toolchain.ts";

/** For diagnostics in rustc's layout: an arrow to the place, and source lines with labels under them. */
export function snippetRules({ problems, digest }: Run): Rule[] {
  const place = (_: string, where: string): boolean => {
    if (problems.current?.place === "") problems.current.place = where;
    else digest.noise("source lines");
    return true;
  };
  const within =
    (action: (...groups: string[]) => unknown) =>
    (...groups: string[]) =>
      problems.current !== undefined && action(...groups);
  return [
    [/^ *(?:-->|:::) (.+)/, within(place)],
    [/^ +\|[ |_]*[\^-][\^\- |_]* ([^\s^|-].*)/, within((_, label = "") => problems.note(`  ${label}`))],
    [/^ *\d* *\||^ *\d+ [-+~](?: |$)|^ +- |^\.\.\./, within(() => digest.noise("source lines"))],
  ];
}
