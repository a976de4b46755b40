// Each comment ends in a hidden fingerprint, by which a later run knows what has been posted.
import { type Fingerprint, STORED_WORDS } from "../findings/fingerprint.ts";

export function markerText({ code, words }: Fingerprint): string {
  return `<!-- pi-review:1:${code}:${[...new Set(words.slice(0, STORED_WORDS))].join(".")} -->`;
}

export function fingerprintsIn(text: string): Fingerprint[] {
  const markers = [...text.matchAll(/pi-review:1:(\w{16}):([\w.]*)/g)];
  return markers.map(([, code, words = ""]) => ({ code, words: words.split(".").filter(Boolean) }));
}
