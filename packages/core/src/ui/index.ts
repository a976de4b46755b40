export { choose, type Dialog } from "./dialog.ts";
export { openInEditor } from "./editor.ts";
export { type Canvas, type Colours, fit, type Hint, keepEnd, type Line, wrap } from "./frame.ts";
export { withProgress } from "./progress/index.ts";
export { CancelledError, type Progress, type ProgressView } from "./progress/view.ts";
export { diffLines, markdownLines } from "./rich-text.ts";
