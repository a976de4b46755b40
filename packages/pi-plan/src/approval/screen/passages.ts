import { Marked, type Token, type Tokens } from "@earendil-works/pi-tui";

/** A piece of a plan that can be commented on: a heading, a paragraph, a block of code, or one item of a list. */
export interface Passage {
  markdown: string;
  /** Whether it follows another item of its list, with no empty line between. */
  continuesList: boolean;
  /** It has a comment, and has since been edited or revised away. */
  isFormer?: boolean;
}

export function passagesOf(plan: string): Passage[] {
  return new Marked().lexer(plan).flatMap(passagesOfToken);
}

/** Every comment that would be sent stays in sight, where it can be changed or removed. */
export function withFormerPassages(passages: Passage[], commented: string[]): Passage[] {
  const former = commented.filter((markdown) => !passages.some((passage) => passage.markdown === markdown));
  return [...passages, ...former.map((markdown) => ({ markdown, continuesList: false, isFormer: true }))];
}

function passagesOfToken(token: Token): Passage[] {
  if (token.type === "space") return [];
  const pieces: { raw: string }[] = token.type === "list" ? (token as Tokens.List).items : [token];
  return pieces.map(({ raw }, index) => ({ markdown: raw.trimEnd(), continuesList: index > 0 }));
}
