import { decodeKittyPrintable, type KeybindingsManager, parseKey } from "@earendil-works/pi-tui";

export type Keybindings = Pick<KeybindingsManager, "matches">;

const BOUND_KEYS = ["up", "down", "pageUp", "pageDown", "confirm", "cancel"] as const;
const FAR = Number.MAX_SAFE_INTEGER;

/** The character that a key types. Undefined for any other key, and for pasted text. */
export function characterOf(data: string): string | undefined {
  const text = decodeKittyPrintable(data) ?? data;
  if (/^\P{Cc}$/u.test(text)) return text;
  // Some terminals report a capital letter as a modified key.
  return /^shift\+([a-z])$/.exec(parseKey(data) ?? "")?.[1]?.toUpperCase();
}

/** Names a key: by its job in Pi's lists, as the user has bound them (`confirm`), or else as itself (`j`, `home`). */
export function readKey(data: string, keybindings: Keybindings): string {
  const bound = BOUND_KEYS.find((name) => keybindings.matches(data, `tui.select.${name}`));
  return bound ?? characterOf(data) ?? parseKey(data) ?? "";
}

/** How far a key moves in a list: 0 for a key that does not. */
export function stepOf(key: string, page: number): number {
  const steps: Record<string, number> = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pageUp: -page,
    pageDown: page,
    home: -FAR,
    g: -FAR,
    end: FAR,
    G: FAR,
  };
  return steps[key] ?? 0;
}

export function isCloseKey(key: string): boolean {
  return key === "q" || key === "cancel";
}

export function clamp(value: number, highest: number): number {
  return Math.max(0, Math.min(value, highest));
}
