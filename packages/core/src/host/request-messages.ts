export { onRequestMessages } from "../entry/index.ts";
