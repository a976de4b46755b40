import type { Finding } from "../findings/finding.ts";
import { isSameFinding, wordingFingerprint } from "../findings/fingerprint.ts";
import { type Draft, type Edits, isUnverified } from "../findings/report.ts";
import type { Claim, ReportInput } from "../findings/schemas.ts";
import { type CitableCode, locateAll } from "../scope/code.ts";
import { outcomeOf, type ReportedOutcome } from "./outcomes.ts";

/** What the agent says, through `review_report`, about the findings that it was handed. */
export class AgentReport {
  isGiven = false;
  /** What it says that it could not examine. */
  failures: string[] = [];
  readonly #outcomes = new Map<string, ReportedOutcome>();
  /** Findings of its own. */
  readonly #added: Finding[] = [];
  readonly #draft: Draft;
  readonly #handed: Finding[];

  constructor(draft: Draft, handed: Finding[]) {
    this.#draft = draft;
    this.#handed = handed;
  }

  /** Records nothing when it throws. */
  async record({ outcomes = [], failures = [], findings }: ReportInput, code: CitableCode): Promise<void> {
    const ids = this.#handed.map(({ id }) => id);
    const unknown = outcomes.find(({ id }) => !ids.includes(id.toUpperCase()));
    if (unknown) throw new Error(`You were handed no finding ${unknown.id}. The ids are: ${ids.join(", ") || "none"}.`);
    const sameAs = (reported: Claim): Finding | undefined =>
      [...this.#handed, ...this.#added].find((known) =>
        isSameFinding(wordingFingerprint(known), wordingFingerprint(reported)),
      );
    const located = await locateAll(
      code,
      findings.filter((finding) => !sameAs(finding)),
    );

    this.isGiven = true;
    this.failures = failures;
    for (const finding of findings) {
      const known = sameAs(finding);
      if (known) this.#outcomes.set(known.id, { outcome: finding.outcome });
    }
    for (const { id, outcome, note } of outcomes) this.#outcomes.set(id.toUpperCase(), { outcome, note });
    for (const finding of located) {
      const id = `F${this.#draft.findings.length + this.#added.length + 1}`;
      this.#added.push({ ...finding, id, blocking: finding.blocking && this.#draft.level !== "simplify" });
      this.#outcomes.set(id, { outcome: finding.outcome });
    }
  }

  /** All the findings, with an outcome for each that the agent had in hand. */
  findingsAfter(edits: Edits): Finding[] {
    const inHand = new Set([...this.#handed, ...this.#added].map(({ id }) => id));
    // Kept with the finding, since the next fix replaces the report's account of the edits.
    const isUnchecked = isUnverified({ edits, findings: [] }) || undefined;
    return [...this.#draft.findings, ...this.#added].map((finding) => {
      if (!inHand.has(finding.id)) return finding;
      return { ...finding, ...outcomeOf(finding, this.#outcomes.get(finding.id), edits), isUnchecked };
    });
  }
}
