export { type Anchor, anchorFor, formatAnchor, HASH_COUNT, lineHash, parseAnchor, splitLines } from "./anchor.ts";
export { type Source, SourceReader } from "./source-reader.ts";
