/** A capture in a pattern or a replacement. */
export interface Hole {
  name: string;
  isList: boolean;
}

/** Text and holes by turns, starting and ending with text. */
export type Template = (string | Hole)[];

const METAVARIABLE = /(\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*(?![a-z]))/;
const ANONYMOUS = /^\$+(?:_\w*)?$/;

/** Reads both texts. The pattern that comes back has a name for each hole, so that all that it matched is known. */
export function readTemplates(pattern: string, replacement: string): { pattern: Template; replacement: Template } {
  const found = pattern.split(METAVARIABLE).map((part, index): Template[number] => {
    if (index % 2 === 0) return part;
    return {
      name: ANONYMOUS.test(part) ? `UNNAMED${index}` : part.replace(/^\$+/, ""),
      isList: part.startsWith("$$$"),
    };
  });
  const holes = found.filter((part) => typeof part !== "string");
  const filled = replacement.split(METAVARIABLE).map((part, index) => {
    if (index % 2 === 0) return part;
    const hole = holes.find(({ name }) => name === part.replace(/^\$+/, ""));
    if (hole) return hole;
    const names = holes.filter(({ name }) => !name.startsWith("UNNAMED")).map(spell);
    const known = names.length > 0 ? `It has ${[...new Set(names)].join(", ")}.` : "Name one, as in f($A, $$$REST).";
    throw new Error(
      `replacement uses ${part}, which the pattern does not capture. ${known} For plain text, pass literal: true.`,
    );
  });
  return { pattern: found, replacement: filled };
}

export function textOf(template: Template, fill: (hole: Hole) => string = spell): string {
  return template.map((part) => (typeof part === "string" ? part : fill(part))).join("");
}

function spell({ name, isList }: Hole): string {
  return (isList ? "$$$" : "$") + name;
}
