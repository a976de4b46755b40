import type { Provider } from "./lsp/providers.ts";

/** A place where code computes the name that it looks up. No token there holds the name. */
export interface Lookup {
  offset: number;
  /**
   * `anywhere`: the name is built from pieces that fit ours.
   * `module`, `member`: it could be any name of this file's own module, or of one of its classes.
   */
  reach: "anywhere" | "module" | "member";
}

interface LookupForms {
  /** Each match ends where the key starts, and captures what is looked into. */
  lookup: RegExp;
  module: RegExp;
  member: RegExp;
}

const FORMS: Record<Provider["family"], LookupForms> = {
  python: {
    lookup:
      /(\b(?:globals|locals|vars)\([\w.]*\)|\b\w+\.__dict__)(?:\[|\.get\()\s*|\b(?:get|set|has|del)attr\(\s*([^,\n]{1,80}),\s*/g,
    module: /^(?:(?:globals|vars)\(\)|sys\.modules\[__name__\])$/,
    member: /^(?:self|cls|vars\(self\))(?:\.__dict__)?$/,
  },
  script: {
    lookup: /(\b\w{1,80}|\))(?:\?\.)?\[\s*|\b(eval)\(\s*/g,
    module: /^(?:exports|globalThis|eval)$/,
    member: /^this$/,
  },
};

const KEY_CHARS = 200;
const CONSTANT = /^(?:\d|Symbol\.|[rbu]?(?:"[^"]*"|'[^']*'|`[^`$]*`)\s*[\]),])/;
/** The fixed start and end of a name, in a template or format string and in a sum. */
const BUILT = [
  /^f?["'`](\w*)(?:\$?\{|%[sd(])(?:[^\]\n]*?[})])?s?(\w*)["'`]/,
  /^["'`](\w+)["'`]\s*\+(?:[^\],\n]*\+\s*["'`](\w+)["'`]\s*[\]),])?/,
  /^()[\w.]+\s*\+\s*["'`](\w+)["'`]\s*[\]),]/,
];

/** The lookups in a file that could reach `name`. */
export function lookupsOf(family: Provider["family"], text: string, name: string): Lookup[] {
  const forms = FORMS[family];
  return [...text.matchAll(forms.lookup)].flatMap((match): Lookup[] => {
    const start = match.index + match[0].length;
    const key = text.slice(start, start + KEY_CHARS);
    const [, prefix = "", suffix = ""] = BUILT.map((form) => form.exec(key)).find(Boolean) ?? [];
    if (prefix || suffix) {
      const fits = name.startsWith(prefix) && name.endsWith(suffix) && name.length > prefix.length + suffix.length;
      return fits ? [{ offset: match.index, reach: "anywhere" }] : [];
    }
    const holder = (match[1] ?? match[2] ?? "").trim();
    const reach = (["module", "member"] as const).find((kind) => forms[kind].test(holder));
    return reach && !CONSTANT.test(key) ? [{ offset: match.index, reach }] : [];
  });
}
