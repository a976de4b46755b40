import type { TextDocument } from "../../text/document.ts";
import type { Splice } from "../../text/splice.ts";
import { type Capture, holds, type Match, type Span } from "./matches.ts";
import { lineOfStatement } from "./statements.ts";
import type { Hole, Template } from "./template.ts";

/** A piece of the new text that has to parse as one node, and else needs parentheses. */
export interface Unit extends Span {
  /** The same in every round. */
  id: string;
  /** The kind of node that stood for it before. */
  kind: string;
  isWhole: boolean;
}

export interface Source {
  document: TextDocument;
  /** Strings of several lines, whose indentation is their content. */
  verbatim: readonly Span[];
}

/** Changes the indentation of copied lines. */
type Shift = (indent: string) => string;

const UNSHIFTED: Shift = (indent) => indent;

/** Writes the replacement of one outermost match, with the matches inside its captures replaced too. */
export class Substitution {
  readonly units: Unit[] = [];
  /** Line comments that have no place in the new text. They go above its statement. */
  readonly #strays: string[] = [];
  readonly #source: Source;
  readonly #template: Template;
  readonly #wrapped: ReadonlySet<string>;
  readonly match: Match;
  /** It starts with what precedes the match on its line. */
  #text: string;
  readonly #leadLength: number;
  count = 0;

  constructor(source: Source, match: Match, template: Template, wrapped: ReadonlySet<string>) {
    this.#source = source;
    this.#template = template;
    this.#wrapped = wrapped;
    this.match = match;
    this.#text = this.#indentAt(match.from);
    this.#leadLength = this.#text.length;
    this.#replace(match, "");
  }

  /** The offsets of `units` count from the start of the last splice's text. */
  splices(): Splice[] {
    const { document } = this.#source;
    const { from, to, node } = this.match;
    const own = { from, to, text: this.#text.slice(this.#leadLength) };
    if (this.#strays.length === 0) return [own];
    const line = lineOfStatement(node, document);
    const at = document.start(line);
    const text = this.#strays.map((comment) => this.#indentAt(at) + comment + document.endingNear(line)).join("");
    return [{ from: at, to: at, text }, own];
  }

  #replace(match: Match, path: string): void {
    const { document } = this.#source;
    const template = this.#template;
    const spans = template.map((part, index) => (typeof part === "string" ? undefined : this.#spanFor(match, index)));
    const loose = match.comments.filter((comment) => !spans.some((span) => span && holds(span, comment)));
    const newline = document.endingNear(document.lineAt(match.from)) + this.#currentIndent();
    const id = `${path}/${match.from}-${match.to}`;
    const used = template.flatMap((part) => (typeof part === "string" ? [] : (match.captures.get(part.name) ?? [])));
    const before = Map.groupBy(loose, (comment) => nextTo(comment, used));
    this.count++;

    // A comment at the very start is no part of the new node.
    const leading = template[0] === "" ? used[0] : undefined;
    for (const neighbour of new Set([undefined, leading])) this.#keep(before.get(neighbour));
    before.delete(leading);
    this.#unit({ id, kind: String(match.node.kind()), isWhole: true }, () => {
      /** What the last hole has made needless at the start of the text that follows it. */
      let needless = /^/;
      for (const [index, part] of template.entries()) {
        if (typeof part === "string") {
          this.#text += part.replace(needless, "").replace(/\r?\n/g, () => newline);
          continue;
        }
        const capture = match.captures.get(part.name);
        if (!capture) {
          needless = this.#closeGap(template[index + 1] as string) ? /^/ : /^\s*,[ \t]*/;
          continue;
        }
        needless = (spans[index]?.to ?? 0) > capture.to ? /^[ \t]+/ : /^/;
        this.#keep(before.get(capture));
        before.delete(capture);
        this.#fill(match, capture, spans[index] ?? capture, `${id}#${index}`);
      }
    });
  }

  #fill({ inner }: Match, capture: Capture, span: Span, id: string): void {
    if (span.from < capture.from) this.#text = this.#text.replace(/(?<=\S)[ \t]+$/, "");
    const old = this.#indentAt(span.from);
    const now = this.#currentIndent();
    const shift: Shift =
      old === now ? UNSHIFTED : (indent) => (indent.startsWith(old) ? now + indent.slice(old.length) : indent);
    const copyCapture = (): void => {
      let at = capture.from;
      for (const match of matchesIn(capture, inner)) {
        this.#copy({ from: at, to: match.from }, shift);
        this.#replace(match, id);
        at = match.to;
      }
      this.#copy({ from: at, to: capture.to }, shift);
    };
    this.#copy({ from: span.from, to: capture.from }, shift);
    if (capture.kind) this.#unit({ id, kind: capture.kind, isWhole: false }, copyCapture);
    else copyCapture();
    this.#copy({ from: capture.to, to: span.to }, shift);
  }

  /**
   * A capture with the line breaks and comments on each side of it, where the replacement has the same token there.
   * So a list keeps its layout when only the name before it changes.
   */
  #spanFor(match: Match, index: number): Span | undefined {
    const template = this.#template;
    const capture = match.captures.get((template[index] as Hole).name);
    if (!capture) return undefined;
    const { text } = this.#source.document;
    const lead = template[index - 1] as string;
    const trail = template[index + 1] as string;
    const from = gapEnd(text, match, capture.from, -1);
    let to = gapEnd(text, match, capture.to, 1);
    if (text[to] === "," && /^[ \t]*[)\]}]/.test(trail)) to = gapEnd(text, match, to + 1, 1);
    const isWorthKeeping = (gap: string): boolean => /[^ \t,]/.test(gap);
    const keepsLead = from > match.from && lead.replace(/[ \t]+$/, "").endsWith(text.charAt(from - 1));
    const keepsTrail = to < match.to && /[)\]},]/.test(text.charAt(to)) && trail.replace(/^[ \t]+/, "")[0] === text[to];
    return {
      from: keepsLead && isWorthKeeping(text.slice(from, capture.from)) ? from : capture.from,
      to: keepsTrail && isWorthKeeping(text.slice(capture.to, to)) ? to : capture.to,
    };
  }

  /** Takes out the comma or the line that an empty list leaves behind. False if the comma is still to come. */
  #closeGap(trail: string): boolean {
    const before = this.#text;
    this.#text = before.replace(/,\s*$/, "");
    if (this.#text === before && /^[ \t]*\r?\n/.test(trail)) this.#text = before.replace(/\r?\n[ \t]*$/, "");
    return this.#text !== before;
  }

  #keep(comments: readonly Span[] = []): void {
    for (const { from, to } of comments) {
      const comment = this.#source.document.text.slice(from, to).trimEnd();
      if (comment.startsWith("/*")) this.#text += `${comment} `;
      else this.#strays.push(comment);
    }
  }

  #unit(unit: Omit<Unit, keyof Span>, write: () => void): void {
    const isWrapped = this.#wrapped.has(unit.id);
    if (isWrapped) this.#text += "(";
    const from = this.#text.length - this.#leadLength;
    write();
    this.units.push({ ...unit, from, to: this.#text.length - this.#leadLength });
    if (isWrapped) this.#text += ")";
  }

  #copy({ from, to }: Span, shift: Shift): void {
    const { document, verbatim } = this.#source;
    this.#text += document.text.slice(from, to).replace(/(?<=\n)[ \t]*(?![ \t\r\n])/g, (indent, at: number) => {
      const isContent = verbatim.some((span) => span.from < from + at && from + at < span.to);
      return isContent ? indent : shift(indent);
    });
  }

  #indentAt(offset: number): string {
    const { document } = this.#source;
    return /^[ \t]*/.exec(document.line(document.lineAt(offset)))?.[0] ?? "";
  }

  #currentIndent(): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf("\n") + 1))?.[0] ?? "";
  }
}

/** An inner match may straddle the pattern's own text, and yet hold one that lies wholly in a capture. */
function matchesIn(capture: Span, matches: readonly Match[]): Match[] {
  return matches.flatMap((match) => (holds(capture, match) ? match : matchesIn(capture, match.inner)));
}

/** The capture that follows a comment, or else the last one before it. */
function nextTo(comment: Span, captures: readonly Capture[]): Capture | undefined {
  const ordered = captures.toSorted((a, b) => a.from - b.from);
  return ordered.find(({ from }) => from >= comment.to) ?? ordered.at(-1);
}

/** Where the white space and comments end that start at an offset, in either direction. */
function gapEnd(text: string, { from, to, comments }: Match, start: number, direction: 1 | -1): number {
  let at = start;
  while (at > from && at < to) {
    const comment = comments.find((span) => (direction > 0 ? span.from : span.to) === at);
    if (comment) at = direction > 0 ? comment.to : comment.from;
    else if (/\s/.test(text.charAt(direction > 0 ? at : at - 1))) at += direction;
    else break;
  }
  return at;
}
