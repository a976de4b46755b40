/** A place where code computes the name that it looks up. No token there holds the name. */
export interface Lookup {
  offset: number;
  /**
   * `anywhere`: the name is built from pieces that fit ours.
   * `module`, `member`: it could be any name of this file's own module, or of one of its classes.
   * `import`: it could be any name of the module `imported`.
   */
  reach: "anywhere" | "module" | "member" | "import";
  /** The last part of that module's name, without an extension. */
  imported?: string | undefined;
}

export interface LookupForms {
  /** Each match ends where the key starts, and captures what is looked into. */
  lookup: RegExp;
  /** What is looked into, when it is the module itself or an object of the class. */
  module: RegExp;
  member: RegExp;
  /** The names under which a file holds whole modules, each with the last part of the module's own name. */
  importsIn(text: string): Map<string, string>;
}

const KEY_CHARS = 200;
const CONSTANT = /^(?:\d|Symbol\.|[rbu]?(?:"[^"]*"|'[^']*'|`[^`$]*`)\s*[\]),])/;
/** The fixed start and end of a name, in a template or format string and in a sum. */
const BUILT = [
  /^f?["'`](\w*)(?:\$?\{|%[sd(])(?:[^\]\n]*?[})])?s?(\w*)["'`]/,
  /^["'`](\w+)["'`]\s*\+(?:[^\],\n]*\+\s*["'`](\w+)["'`]\s*[\]),])?/,
  /^()[\w.]+\s*\+\s*["'`](\w+)["'`]\s*[\]),]/,
];

/** The lookups in a file that could reach `name`. */
export function lookupsOf(forms: LookupForms, text: string, name: string): Lookup[] {
  let imports: Map<string, string> | undefined;
  return [...text.matchAll(forms.lookup)].flatMap((match): Lookup[] => {
    const start = match.index + match[0].length;
    const key = text.slice(start, start + KEY_CHARS);
    const [, prefix = "", suffix = ""] = BUILT.map((form) => form.exec(key)).find(Boolean) ?? [];
    if (prefix || suffix) {
      const fits = name.startsWith(prefix) && name.endsWith(suffix) && name.length > prefix.length + suffix.length;
      return fits ? [{ offset: match.index, reach: "anywhere" }] : [];
    }
    if (CONSTANT.test(key)) return [];
    const holder = match.slice(1).find(Boolean)?.trim() ?? "";
    const reach = (["module", "member"] as const).find((kind) => forms[kind].test(holder));
    if (reach) return [{ offset: match.index, reach }];
    imports ??= forms.importsIn(text);
    const imported = imports.get(holder);
    return imported ? [{ offset: match.index, reach: "import", imported }] : [];
  });
}
