// `ask` and `answer` stand in `entry`, so that a package loads no second file of ours to register.
export { answer, ask } from "../entry/index.ts";
export type * from "./messages.ts";
export type * from "./workbench.ts";

/** @deprecated Each message has a version of its own. This is the one with which they all began. */
export const PROTOCOL_VERSION = 1;
