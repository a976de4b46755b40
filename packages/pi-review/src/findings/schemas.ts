import { withoutFillers } from "pi-workbench-core/entry";
import { type Static, type TUnsafe, Type } from "typebox";

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];
/** The worst first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
const VOTES = ["confirmed", "plausible", "refuted"] as const;
const OUTCOMES = ["open", "fixed", "reverted", "skipped"] as const;

// A plain enum, since some providers reject a union of literals.
export function oneOf<const T extends readonly string[]>(values: T): TUnsafe<T[number]> {
  return Type.Unsafe<T[number]>({ type: "string", enum: values });
}

const words = (description?: string): Type.TString => Type.String({ pattern: "\\S", description });

const claimFields = {
  title: words("The defect, in one line"),
  severity: oneOf(SEVERITIES),
  blocking: Type.Boolean(),
  file: words("From the top of the repository"),
  line: Type.Integer({ minimum: 1, description: "In the new file; in the old one if the file was deleted" }),
  scenario: words("The input or events, and what goes wrong"),
  evidence: words("The code that shows it"),
  expected: words("What should happen"),
  fix: words(),
  acceptance: Type.Array(words(), { minItems: 1, description: "How to tell that it is fixed" }),
};

const claim = Type.Object(claimFields);
/** A finding as its finder states it. */
export type Claim = Static<typeof claim>;

const replacement = Type.Optional(
  Type.String({ description: "Only if replacing the cited line is the whole fix: its exact new text, indented" }),
);
const foundClaim = Type.Object({ ...claimFields, replacement });
export type FoundClaim = Static<typeof foundClaim>;

export const findingsAnswer = Type.Object({ findings: Type.Array(foundClaim) });

export const reproductionParameters = Type.Object({
  files: Type.Array(Type.Object({ path: words("From the top of the repository"), content: Type.String() })),
  command: words("A shell command, run from the top of the repository, that fails while the defect is there"),
  fix: Type.Optional(
    Type.Array(Type.Object({ path: words(), oldText: Type.String(), newText: Type.String() }), {
      description: "Edits of the project's code that mend the defect. Each oldText must occur once.",
    }),
  ),
});
export type Reproduction = Static<typeof reproductionParameters>;

export const voteAnswer = Type.Object({
  reason: words("What you checked, with places"),
  verdict: oneOf(VOTES),
  repeats: Type.Optional(Type.String({ description: "Only if you are shown dismissed findings" })),
});
export type Vote = Static<typeof voteAnswer>;

export const verifyParameters = Type.Object({
  findings: Type.Array(
    Type.Object({
      title: claimFields.title,
      file: claimFields.file,
      line: claimFields.line,
      scenario: claimFields.scenario,
      evidence: Type.Optional(Type.String()),
    }),
    { minItems: 1, maxItems: 100 },
  ),
  votes: Type.Optional(Type.Integer({ minimum: 1, maximum: 3, description: "1, or 3 (the default)" })),
});
export type VerifyInput = Static<typeof verifyParameters>;

export const reportParameters = Type.Object({
  level: oneOf([...EFFORTS, "simplify"]),
  findings: Type.Array(
    Type.Object({
      ...claimFields,
      anchor: Type.Optional(Type.String({ description: "The line's LINE:HASH, if you were shown one" })),
      preExisting: Type.Optional(Type.Boolean()),
      verdict: oneOf([...VOTES, "unverified"]),
      outcome: oneOf(OUTCOMES),
    }),
  ),
  outcomes: Type.Optional(
    Type.Array(Type.Object({ id: Type.String(), outcome: oneOf(OUTCOMES), note: Type.Optional(Type.String()) }), {
      description: "For findings that a command handed you with an id",
    }),
  ),
  files: Type.Optional(Type.Array(Type.String(), { description: "What was reviewed" })),
  failures: Type.Optional(Type.Array(Type.String(), { description: "Each finder that failed, and why" })),
  share: Type.Optional(Type.Boolean({ description: "Also write an HTML page" })),
});
export type ReportInput = Static<typeof reportParameters>;

const ENUM_FIELDS = new Set(["level", "severity", "verdict", "outcome"]);

/** Runs before Pi checks a report against its schema, so that `HIGH`, `Confirmed` and filler values pass. */
export function prepareReport(input: unknown): ReportInput {
  return JSON.parse(JSON.stringify(withoutFillers(input ?? {}, reportParameters)), (key, value: unknown) =>
    ENUM_FIELDS.has(key) && typeof value === "string" ? value.trim().toLowerCase() : value,
  );
}
