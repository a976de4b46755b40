export { choose, type Dialog } from "./dialog.ts";
export { openInEditor } from "./editor.ts";
export {
  type Canvas,
  type Colours,
  FRAME_COLUMNS,
  fit,
  frame,
  type Hint,
  hintLine,
  keepEnd,
  type Line,
  OVERLAY,
  overlayRows,
  wrap,
} from "./frame.ts";
export { clamp, isCloseKey, readKey, stepOf } from "./keys.ts";
export { withProgress } from "./progress/index.ts";
export { CancelledError, type Progress, type ProgressView } from "./progress/view.ts";
export { diffLines, markdownLines } from "./rich-text.ts";
