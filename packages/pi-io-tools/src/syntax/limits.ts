export const MAX_PARSE_BYTES = 2 * 1024 * 1024;
export const TOO_LARGE = "is over 2 MB, too large to parse";
export const MAX_NESTING = 500;
export const TOO_DEEP = `is nested over ${MAX_NESTING} levels deep, the most that a Structure Map takes`;
