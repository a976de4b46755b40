import { type Anchor, formatAnchor } from "pi-workbench-core/anchors/anchor";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import { Listing } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { findSymbol } from "../syntax/find-symbol.ts";
import { errorNear, type Parsed } from "../syntax/outline.ts";
import { formatRange, type LineRange, linesOf } from "../text/document.ts";
import { matchText } from "../text/match-text.ts";
import { similarityTo } from "../text/similarity.ts";
import type { Operation } from "./operations.ts";
import type { Change } from "./plan.ts";
import { showCandidates, suggestLines } from "./suggestions.ts";

const LINES_PAST_ERROR = 10;

const REFUSALS = {
  replaced: "its line was replaced or deleted by an earlier edit",
  lost: "the file has changed since it was shown, and its line cannot be identified for certain",
  ambiguous: "it is ambiguous, since it was shown for two different lines",
  unknown: "it was not shown for this file, and that line has another hash",
};

/** Finds where each operation applies in one state of a file. Every refusal is thrown, with fresh anchors. */
export class Placer {
  /** What the caller should know about places that were not quite where it said. */
  readonly notes = new Set<string>();
  readonly #file: OpenFile;
  readonly #settings: FileToolsSettings;
  readonly #parsed: Parsed | undefined;
  #unseen: number[] | undefined;

  constructor(file: OpenFile, settings: FileToolsSettings, parsed: Parsed | undefined) {
    this.#file = file;
    this.#settings = settings;
    this.#parsed = parsed;
  }

  place(operation: Operation): Change[] {
    if (operation.op === "replace_text") return this.#text(operation.oldText, operation.text, operation.all);
    return [this.#lines(operation)];
  }

  #lines(operation: Exclude<Operation, { op: "replace_text" }>): Change {
    switch (operation.op) {
      case "replace":
        return { kind: "replace", range: this.#range(operation.anchor, operation.end), text: operation.text };
      case "delete":
        return { kind: "delete", range: this.#range(operation.anchor, operation.end) };
      case "replace_symbol":
        return { kind: "replace", range: this.#symbol(operation.symbol, operation.text), text: operation.text };
      default:
        return { kind: operation.op, line: this.#line(operation.anchor), text: operation.text };
    }
  }

  #line(anchor: Anchor): number {
    const resolution = this.#file.history.resolve(anchor);
    if (resolution.status !== "found") {
      const reason = `Anchor ${formatAnchor(anchor)} is refused: ${REFUSALS[resolution.status]}.`;
      throw new Refusal(reason, () => suggestLines(this.#file, anchor, this.#settings));
    }
    if (resolution.drifted) {
      this.notes.add(
        `Relocated ${formatAnchor(anchor)} to line ${resolution.line}: the file had changed since it was shown.`,
      );
    }
    return resolution.line;
  }

  #range(start: Anchor, end: Anchor | undefined): LineRange {
    const first = this.#line(start);
    const range = { first, last: end ? this.#line(end) : first };
    if (range.last < first) throw new Error(`Its end (line ${range.last}) comes before its anchor (line ${first}).`);
    const { history } = this.#file;
    if (!end || range.last === first) return range;
    if (history.isRangeIntact(start, "first", range) && history.isRangeIntact(end, "last", range)) return range;
    throw this.#showing(
      `A line inside ${formatAnchor(start)} to ${formatAnchor(end)} has changed since it was shown.`,
      range,
    );
  }

  #symbol(name: string, text: string): LineRange {
    const symbol = findSymbol(this.#parsed?.outline() ?? [], name, this.#file.shown);
    const { document } = this.#file.snapshot;
    const error = this.#parsed && errorNear(symbol, this.#parsed, document);
    if (error) {
      const last = Math.min(Math.max(symbol.last, error.last ?? error.line) + LINES_PAST_ERROR, document.lineCount);
      throw this.#showing(
        `The parser failed at line ${error.line} (${error.message}), so it cannot tell where ${name} ends. Replace it by anchors or by oldText.`,
        { first: symbol.commentFirst, last },
      );
    }
    if (!symbol.ownsLines) {
      throw this.#showing(`${name} shares a line with other code, so replace it by anchor or by oldText.`, symbol);
    }
    // The comment above is replaced only by text that brings its own.
    const range = {
      first: this.#parsed?.commentOpening?.test(text) ? symbol.commentFirst : symbol.first,
      last: symbol.last,
    };
    this.#unseen ??= [...this.#file.history.unseen().changes.keys()];
    if (this.#unseen.some((line) => range.first <= line && line <= range.last))
      throw this.#showing(`${name} has changed since this file was shown, or may have.`, range);
    return range;
  }

  #text(oldText: string, newText: string, all: boolean): Change[] {
    if (oldText === "") throw new Error("Its oldText is empty. To add lines, use insert_before or insert_after.");
    const { document } = this.#file.snapshot;
    const match = matchText(document, oldText, newText, all);
    if ("splices" in match) {
      const line = document.lineAt(match.splices[0]?.from ?? 0);
      if (all)
        this.notes.add(
          `Replaced ${countOf(match.splices.length, "occurrence")} of ${JSON.stringify(oneLine(oldText, 40))}.`,
        );
      if (match.isLoose)
        this.notes.add(`oldText matched line ${line} only without trailing spaces or typographic punctuation.`);
      return match.splices.map((splice) => ({ kind: "splice", splice }));
    }
    const { maxNearestHashMatches, maxSimilarLineSuggestions } = this.#settings.edit.anchorMismatch;
    if (match.lines.length > 0) {
      throw new Refusal(
        "Its oldText occurs more than once. Add text around it, use an anchor, or pass all: true.",
        () => showCandidates(this.#file, "It is", [...new Set(match.lines)], maxNearestHashMatches, this.#settings),
      );
    }
    throw new Refusal("Its oldText is not in the file.", () => {
      const score = similarityTo(oldText.trim().split("\n", 1)[0] ?? "");
      const similar = linesOf({ first: 1, last: Math.min(document.lineCount, 100_000) }).filter(
        (line) => score(document.line(line)) >= this.#settings.relocationSimilarityThreshold,
      );
      return showCandidates(this.#file, "Similar text", similar, maxSimilarLineSuggestions, this.#settings);
    });
  }

  #showing(reason: string, range: LineRange): Refusal {
    return new Refusal(reason, () => {
      const { maxLineChars, defaultMaxLines, defaultMaxBytes } = this.#settings.read;
      const listing = new Listing(maxLineChars, { maxLines: defaultMaxLines, maxBytes: defaultMaxBytes });
      listing.note(`Line ${formatRange(range)} now:`);
      listing.show(this.#file, range);
      return listing.toString();
    });
  }
}

/** Its evidence is made on demand: showing lines issues anchors, which must wait until the whole batch has been judged. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly evidence: () => string;

  constructor(message: string, evidence: () => string) {
    super(message);
    this.evidence = evidence;
  }
}
