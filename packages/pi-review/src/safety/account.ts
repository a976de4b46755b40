import type { Draft, Finding } from "../report/report.ts";
import { type Code, locateAll } from "../scope/code.ts";
import type { ReportInput } from "../tools/schemas.ts";
import type { Claimed } from "./outcomes.ts";

/** What the agent says, through `review_report`, about the findings that it was handed. */
export class Account {
  readonly claims = new Map<string, Claimed>();
  /** Findings of its own. */
  readonly added: Finding[] = [];
  isGiven = false;
  readonly #draft: Draft;
  readonly #handed: Finding[];

  constructor(draft: Draft, handed: Finding[]) {
    this.#draft = draft;
    this.#handed = handed;
  }

  /** Records nothing when it throws. */
  async record({ outcomes = [], findings }: ReportInput, code: Code): Promise<void> {
    const ids = this.#handed.map(({ id }) => id);
    const unknown = outcomes.find(({ id }) => !ids.includes(id.toUpperCase()));
    if (unknown) throw new Error(`You were handed no finding ${unknown.id}. The ids are: ${ids.join(", ") || "none"}.`);
    const sameAs = (reported: { title: string }): Finding | undefined =>
      [...this.#handed, ...this.added].find(({ title }) => title === reported.title);
    const located = await locateAll(
      code,
      findings.filter((finding) => !sameAs(finding)),
    );

    this.isGiven = true;
    for (const finding of findings) {
      const known = sameAs(finding);
      if (known) this.claims.set(known.id, { outcome: finding.outcome });
    }
    for (const { id, outcome, note } of outcomes) this.claims.set(id.toUpperCase(), { outcome, note });
    for (const finding of located) {
      const id = `F${this.#draft.findings.length + this.added.length + 1}`;
      this.added.push({ ...finding, id, blocking: finding.blocking && this.#draft.level !== "simplify" });
      this.claims.set(id, { outcome: finding.outcome });
    }
  }
}
