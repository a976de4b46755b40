export { choose, type Dialog } from "./dialog.ts";
export { type Canvas, type Colours, fit, type Hint, keepEnd, type Line, wrap } from "./frame.ts";
export { CancelledError, type Progress, type ProgressView, withProgress } from "./progress.ts";
