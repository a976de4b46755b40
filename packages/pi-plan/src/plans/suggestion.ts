import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { decodeKittyPrintable, isKeyRelease } from "@earendil-works/pi-tui";

const PASTE_START = "\x1b[200~";

/** Puts a command in the editor. Enter runs it and a space adds to it, but any other text replaces it. */
export function suggestCommand(command: string, { ui }: ExtensionContext): void {
  ui.setEditorText(command);
  const stopWatching = ui.onTerminalInput((data) => {
    if (isKeyRelease(data)) return undefined;
    const isUntouched = ui.getEditorText() === command;
    const text = data.startsWith(PASTE_START) ? data.slice(PASTE_START.length) : (decodeKittyPrintable(data) ?? data);
    if (isUntouched && /^[^\p{Cc} ]/u.test(text)) ui.setEditorText("");
    // Keys that leave the text alone, such as those that scroll, do not use the suggestion up.
    if (ui.getEditorText() !== command) stopWatching();
    return undefined;
  });
}
