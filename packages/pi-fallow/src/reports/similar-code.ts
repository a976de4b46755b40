import { countOf } from "pi-workbench-core/host";
import { placeOf } from "./entries.ts";
import {
  describeFields,
  isObject,
  type JsonObject,
  joinParts,
  nonEmpty,
  number,
  object,
  objects,
  text,
  words,
} from "./json.ts";
import { createEntry, type Degradation, type Entry, type Reading } from "./model.ts";

export function isModelReady(status: JsonObject): boolean {
  return status.model_ready === true && status.integrity_verified === true;
}

export function describeModel(status: JsonObject): string[] {
  return [
    `Model: ${status.model_id}`,
    `Revision: ${status.model_revision}`,
    `Licence: ${status.license}`,
    `Download: ${Math.round((number(status.download_bytes) ?? 0) / 2 ** 20)} MiB`,
    `Folder: ${status.cache_dir}`,
    `Companion ${status.companion_version}; integrity ${status.integrity_verified ? "verified" : "not verified"}; analysis ${status.analysis_offline ? "is offline" : "is NOT offline"}`,
  ];
}

export function readSimilarStatus(status: JsonObject): Reading {
  const ready = isModelReady(status);
  return {
    headline: ready ? "ready" : "not ready",
    answer: nonEmpty([
      ...describeModel(status),
      status.problem,
      !ready && "To set it up, run /fallow in Pi's terminal and press o.",
    ]),
    findings: [],
    records: [],
  };
}

/** Reads a discovery, an inspection or a review. */
export function readSimilarCode(document: JsonObject): Reading {
  const { model, provider, threshold } = object(document.generation);
  const completion = object(document.completion);
  const items = isObject(document.candidate) ? [document] : objects(document.candidates);
  const findings = items.map(candidate);
  const verdict = completion.status === "complete" ? "conclusive for the code that was admitted" : "NOT conclusive";
  const packet = object(document.packet);
  const sides = ["left", "right"]
    .filter((side) => packet[side])
    .map((side) => `The ${side} side: ${sideEvidence(object(packet[side]))}`);
  const skips = objects(completion.skips).map((skip) => `${words(skip.reason)} ${skip.count}`);
  return {
    headline: `${countOf(findings.length, "advisory candidate")}; completion ${completion.status}${findings.length === 0 ? `, so ${verdict}` : ""}`,
    answer: nonEmpty([
      `Model ${object(model).model_id} at ${object(model).revision} (${object(model).license}), threshold ${threshold}; ${object(provider).source_left_machine === false ? "no source left this machine" : "SOURCE MAY HAVE LEFT THIS MACHINE"}.`,
      skips.length > 0 && `Skipped: ${skips.join(", ")}.`,
      ...objects(document.diagnostics).map(
        ({ domain, code, message }) => `Diagnostic (${domain}, ${code}): ${message}`,
      ),
      packet.graph_relationship && `Relationship: ${packet.graph_relationship}.`,
      ...sides,
    ]),
    findings,
    records: [],
  };
}

export function similarCodeGaps(document: JsonObject): Degradation[] {
  const completion = object(document.completion);
  if (completion.status !== "partial") return [];
  const phases = objects(completion.phases)
    .filter((phase) => phase.status !== "complete")
    .map((phase) => joinParts([phase.phase, words(phase.status), phase.reason && `(${phase.reason})`], " "));
  const reasons = [
    ...objects(completion.skips).map((skip) => skip.reason),
    ...objects(document.diagnostics).map((item) => item.domain),
  ];
  const cause =
    reasons.includes("provider-failure") || reasons.includes("provider") ? "The provider failed, so the" : "The";
  return [{ kind: "partial", message: `${cause} result is partial: ${phases.join(", ") || "see the skips"}.` }];
}

/** Names the state behind one of Fallow's error messages, since each has another way out. */
export function similarCodeFailure(step: string | undefined, exitCode: number, message: string): string {
  if (/companion.*not found/i.test(message)) return "Companion missing";
  if (exitCode === 3 || /not installed/i.test(message))
    return "Setup needed (in Pi's terminal, run /fallow and press o)";
  if (step === "inspect" && /stale|changed|no longer|digest|sha256/i.test(message))
    return "Stale evidence (run discovery again)";
  if (step === "review") return "Verdicts could not be joined";
  return /provider|companion/i.test(message) ? "Provider failed" : "Similar-code failed";
}

function candidate(item: JsonObject): Entry {
  const raw = object(item.candidate ?? item);
  const left = object(raw.left);
  const right = object(raw.right);
  const enrichment = object(object(item.packet).availability ?? raw.enrichment);
  const available = Object.keys(enrichment).filter((key) => enrichment[key] === "available");
  const verdict = object(item.verdict);
  return createEntry("Similar code candidates", {
    type: "similar-code",
    category: "similar code",
    relation: "copies",
    subject: `${left.name} ~ ${right.name}`,
    note: joinParts([
      `similarity ${number(raw.similarity)?.toFixed(2)}`,
      item.outcome ? `${words(item.outcome)} (verdict match: ${item.verdict_match})` : "unverified",
      raw.candidate_id,
    ]),
    evidence: joinParts(
      [verdict.rationale, `Enrichment available: ${available.map(words).join(", ") || "none"}.`],
      " ",
    ),
    action:
      "A lead, not proof that merging is safe: run similar-code inspect ID --candidates REPORT, and abstain where evidence is incomplete",
    places: [left, right].flatMap(placeOf),
    stableId: text(raw.review_key) || undefined,
    weight: number(raw.similarity) ?? 0,
    raw: item,
  });
}

function sideEvidence(side: JsonObject): string {
  const named = (key: string): string =>
    objects(side[key])
      .map((other) => `${other.name} (${other.path}:${other.line})`)
      .join(" ");
  return describeFields(
    { ...side, callers: named("callers"), callees: named("callees") },
    (key) => key === "source_window",
  );
}
