import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { decodeKittyPrintable, getKeybindings, isKeyRelease } from "@earendil-works/pi-tui";

const PASTE_START = "\x1b[200~";

/** Puts a command in the editor. Enter runs it and a space adds to it, but any other text replaces it. */
export function suggestCommand(command: string, { ui }: ExtensionContext): void {
  ui.setEditorText(command);
  const stopWatching = ui.onTerminalInput((data) => {
    if (isKeyRelease(data)) return undefined;
    const isUntouched = ui.getEditorText() === command;
    if (isUntouched && startsOtherText(data)) ui.setEditorText("");
    // Keys that leave the text alone, such as those that scroll, do not use the suggestion up.
    if (ui.getEditorText() !== command) stopWatching();
    return undefined;
  });
}

function startsOtherText(data: string): boolean {
  // A pasted passage may well start with an empty line or an indent.
  if (data.startsWith(PASTE_START)) return !/^ \S[^\r\n]*$/.test(data.slice(PASTE_START.length));
  return getKeybindings().matches(data, "tui.input.newLine") || /^[^\p{Cc} ]/u.test(decodeKittyPrintable(data) ?? data);
}
