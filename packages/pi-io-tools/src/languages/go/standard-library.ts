import { dirname } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { findUp } from "../../files/find-up.ts";
import { textOnDisk } from "../../files/layout.ts";
import { kindOf } from "../../syntax/tree.ts";
import { importPathsIn, moduleNameIn } from "./imports.ts";

const ROOTS = new Set(
  `archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash
  html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv strings sync
  syscall testing text time unicode unique unsafe weak`.split(/\s+/),
);

/** The methods that the standard library looks for at run time, each with the parameters that it expects. */
const ASSERTED_METHODS: [name: RegExp, parameters: RegExp][] = [
  [/^(?:String|GoString|Error|Unwrap|Value|LogValue)$/, /^\(\s*\)$/],
  [/^Format$/, /\bState\b/],
  [/^(?:Is|As|Scan|(?:M|Unm)arshal\w+|Gob(?:En|De)code)$/, /^/],
];

export function isAssertedMethod(declaration: SgNode): boolean {
  const text = (field: "name" | "parameters"): string => declaration.field(field)?.text() ?? "";
  return ASSERTED_METHODS.some(([name, parameters]) => name.test(text("name")) && parameters.test(text("parameters")));
}

/** Tells whether a name is the `Writer` of `io.Writer`, which holds in code that the server leaves out too. */
export function standardNamesIn(text: string, file: string): (name: SgNode) => boolean {
  const manifest = findUp(dirname(file), "go.mod");
  const ownRoot = moduleNameIn((manifest && textOnDisk(manifest)) ?? "").split("/")[0];
  const packages = importPathsIn(text)
    .map(({ path }) => path.split("/"))
    .filter(([root = ""]) => ROOTS.has(root) && root !== ownRoot)
    .map((parts) => parts.at(-1));
  // A word that also stands without a dot may be a variable's or another import's name.
  const isUnshadowed = (word: string): boolean =>
    !new RegExp(`(?<![\\w"\`/.])${word}(?![\\w.])`).test(text.replace(/^\s*\/\/.*/gm, ""));
  const certain = new Set(packages.filter((word) => word && /^\w+$/.test(word) && isUnshadowed(word)));
  return (name) => kindOf(name.prev()) === "." && certain.has(name.parent()?.child(0)?.text());
}
