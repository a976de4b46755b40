export { joinArguments, splitArguments } from "./arguments.ts";
export { type Output, setExitStatus, showOutput } from "./output.ts";
export { displayPath, isInside, resolveUserPath } from "./paths.ts";
export { countOf, messageOf, oneLine, plainText, textOf } from "./text.ts";
export { trustsProject, whyUntrusted } from "./trust.ts";
