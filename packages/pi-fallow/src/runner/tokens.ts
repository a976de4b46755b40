import jsTokens from "js-tokens";

/** The tokens of a JavaScript or TypeScript file. */
export function tokensOf(path: string, source: string): Iterable<{ type: string; value: string }> {
  // The tokenizer would take `<T,>` for a tag, and the rest of the file for its text.
  const code = source.replace(/<(?=\w+(?:,| extends ))/g, " ");
  return jsTokens(code, { jsx: /\.(?:[cm]?js|[jt]sx)$/.test(path) });
}
