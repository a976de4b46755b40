export { type Anchor, anchorFor, formatAnchor, HASH_COUNT, lineHash, parseAnchor, splitLines } from "./anchor.ts";
export type { Source } from "./source.ts";
export { SourceReader } from "./source-reader.ts";
