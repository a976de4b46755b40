import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { writeFileAtomicallySync } from "../reports/atomic-write.ts";
import { withValue } from "./edit-text.ts";

const BOM = "\uFEFF";

/** Sets or removes one key of a file that `readLayer` can read. Its comments, line endings, mode and link all stay. */
export function saveSetting(path: string, key: readonly string[], value: unknown): void {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withValue("{}\n", key, value));
    return;
  }
  const target = realpathSync(path);
  // Replacing a file needs only its folder to be writable.
  accessSync(target, constants.W_OK);
  const text = readFileSync(target, "utf8");
  const mark = text.startsWith(BOM) ? BOM : "";
  const changed = mark + withValue(text.slice(mark.length), key, value);
  writeFileAtomicallySync(target, changed, { mode: statSync(target).mode });
}
