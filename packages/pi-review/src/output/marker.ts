// Each comment ends in a hidden marker, by which a later run knows what has been posted.
import { createHash } from "node:crypto";
import { overlap, wordsOf } from "../pipeline/wording.ts";
import type { Finding } from "../report/report.ts";
import { citedText } from "../scope/code.ts";

export interface Marker {
  /** The cited code, since pushes move its line. */
  place: string;
  /** What is said about it, since one line can hold two bugs. Hashed, so that no text can end the marker early. */
  words: Set<string>;
}

const MAX_WORDS = 80;
// Low, because a model words one defect differently each time.
const SAME_DEFECT = 0.25;

export function markerOf(finding: Finding): Marker {
  const { file, line, excerpt, title, scenario, fix } = finding;
  const above = excerpt.lines[line - excerpt.firstLine - 1]?.trim();
  const words = [...wordsOf(`${title} ${scenario} ${fix}`)].slice(0, MAX_WORDS);
  return {
    place: digest(JSON.stringify([file, above, citedText(finding).trim()]), 16),
    words: new Set(words.map((word) => digest(word, 4))),
  };
}

export function markerText({ place, words }: Marker): string {
  return `<!-- pi-review:1:${place}:${[...words].join(".")} -->`;
}

export function markersIn(text: string): Marker[] {
  return [...text.matchAll(/pi-review:1:(\w{16}):([\w.]*)/g)].map(([, place = "", words = ""]) => ({
    place,
    words: new Set(words.split(".").filter(Boolean)),
  }));
}

export function repeats(marker: Marker, earlier: Marker): boolean {
  return marker.place === earlier.place && overlap(marker.words, earlier.words) >= SAME_DEFECT;
}

function digest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}
