import { createHash } from "node:crypto";
import { type CitedPlace, citedText } from "./finding.ts";
import type { Claim } from "./schemas.ts";

/** What identifies a finding. Each part is present only where it is known and can be compared. */
export interface Fingerprint {
  /** A digest of each word that describes the defect, in order. One line can hold two bugs, so a place is not enough. */
  words: string[];
  title?: string;
  /** A digest of the file's name and the cited code, which outlasts a push that moves the line. */
  code?: string;
  /** Where it is, for findings that cite the same text of the file. */
  position?: { file: string; line: number };
}

export type Wording = Pick<Claim, "title" | "scenario" | "fix">;

/** How many of its words a stored fingerprint keeps. Posted comments hold these digests, so they must not change. */
export const STORED_WORDS = 80;

const NEARBY_LINES = 3;
const COMMON_WORDS = new Set("a an and are as at be by for if in is it of on or the to when with".split(" "));
const FINDING_WORDS = new Set(
  "any before bug can defect does fix from has instead into its no not scenario should so than that then this use which".split(
    " ",
  ),
);
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

export function fingerprintOf(finding: Wording & CitedPlace): Required<Fingerprint> {
  const { file, line, excerpt } = finding;
  const above = excerpt.lines[line - excerpt.firstLine - 1]?.trim();
  const code = digest(JSON.stringify([file, above, citedText(finding).trim()]), 16);
  return { ...wordingFingerprint(finding), code, position: { file, line } };
}

/** For a finding whose code has been edited since, so that only its words are left. */
export function wordingFingerprint({ title, scenario, fix }: Wording): { title: string; words: string[] } {
  return { title, words: wordsOf(`${title} ${scenario} ${fix}`).map((word) => digest(word, 4)) };
}

/** Judges by the best evidence that both have: their lines, or else their code, or else their titles. */
export function isSameFinding(first: Fingerprint, second: Fingerprint): boolean {
  if (first.position && second.position) {
    // Strict, since a duplicate that slips through costs less than a finding that is lost.
    const distance = Math.abs(first.position.line - second.position.line);
    if (first.position.file !== second.position.file || distance > NEARBY_LINES) return false;
    const titles = overlap(wordsOf(first.title), wordsOf(second.title));
    return titles >= 0.6 || (distance === 0 && titles >= 0.2 && overlap(first.words, second.words) >= 0.4);
  }
  if (first.code && second.code) {
    // Lenient, since a model words one defect differently in each review.
    const words = overlap(first.words.slice(0, STORED_WORDS), second.words.slice(0, STORED_WORDS));
    return first.code === second.code && words >= 0.25;
  }
  return first.title !== undefined && first.title === second.title;
}

/** For two findings on one line whose words are both at hand. A defect hidden by mistake costs more than one shown again. */
export function describesSameDefect(first: Wording & CitedPlace, second: Wording & CitedPlace): boolean {
  if (first.title.toLowerCase() === second.title.toLowerCase()) return true;
  if (overlap(stemsOf(first.title), stemsOf(second.title)) >= 0.7) return true;
  // Any defect on the line is told in the line's own names, so those are no evidence.
  const names = stemsOf(citedText(first));
  const account = ({ title, scenario, fix }: Wording): string[] => stemsOf(`${title} ${scenario} ${fix}`);
  const ownWords = (wording: Wording): string[] => account(wording).filter((stem) => !names.includes(stem));
  const shared = overlap(ownWords(first), ownWords(second));
  // How much of one's title the other's whole account holds.
  const echo = ({ title }: Wording, other: Wording): number => {
    const stems = stemsOf(title);
    return stems.filter((stem) => account(other).includes(stem)).length / stems.length;
  };
  return shared >= 0.35 || (shared >= 0.2 && echo(first, second) + echo(second, first) >= 0.7);
}

/** Words cut short, so that `reads` meets `reading`, and without those that any finding may hold. */
function stemsOf(text: string): string[] {
  const words = wordsOf(text.replace(/[._]/g, " ")).filter((word) => !FINDING_WORDS.has(word));
  return [...new Set(words.map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "").slice(0, 6)))];
}

/** The words that carry a text's meaning, each once. */
function wordsOf(text = ""): string[] {
  const segments = [...segmenter.segment(text.toLowerCase())].filter(({ isWordLike }) => isWordLike);
  return [...new Set(segments.map(({ segment }) => segment))].filter((word) => !COMMON_WORDS.has(word));
}

/** The share of all the words that both lists hold. */
function overlap(first: string[], second: string[]): number {
  const all = new Set([...first, ...second]);
  const shared = new Set(first.filter((word) => second.includes(word)));
  return all.size === 0 ? 1 : shared.size / all.size;
}

function digest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}
