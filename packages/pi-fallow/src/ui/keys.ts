import { decodeKittyPrintable, parseKey } from "@earendil-works/pi-tui";

/** Typed or pasted text, or a named key such as `up` or `ctrl+c`. */
export type Key = { text: string } | { name: string };

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

export function readKey(data: string): Key {
  if (data.startsWith(PASTE_START))
    return {
      text: data
        .slice(PASTE_START.length)
        .replace(PASTE_END, "")
        .replace(/\p{Cc}+/gu, " "),
    };
  const text = decodeKittyPrintable(data) ?? data;
  if (!/\p{Cc}/u.test(text)) return { text };
  const name = parseKey(data) ?? "";
  // Some terminals report a capital letter as a modified key.
  return /^shift\+[a-z]$/.test(name) ? { text: name.slice(-1).toUpperCase() } : { name };
}

/** One string to look a key up by. Names go in angle brackets, so that pasting the word "enter" presses nothing. */
export function keyId(key: Key): string {
  return "name" in key ? `<${key.name}>` : key.text.length === 1 ? key.text : "";
}

/** How far a key moves in a list: undefined for a key that does not. */
export function stepOf(id: string, page: number): number | undefined {
  const far = Number.MAX_SAFE_INTEGER;
  const steps: Record<string, number> = {
    "<up>": -1,
    k: -1,
    "<down>": 1,
    j: 1,
    "<pageUp>": -page,
    "<pageDown>": page,
    "<home>": -far,
    g: -far,
    "<end>": far,
    G: far,
  };
  return steps[id];
}

export function isCloseKey(id: string): boolean {
  return id === "q" || id === "<escape>" || id === "<ctrl+c>";
}

export function clamp(value: number, highest: number): number {
  return Math.max(0, Math.min(value, highest));
}
