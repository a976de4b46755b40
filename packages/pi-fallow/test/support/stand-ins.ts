// The model and the sidecar cannot be run in tests. These documents stand in for their output, typed by Fallow's contract.
import type {
  RuntimeCoverageFinding,
  SimilarCodeCandidate,
  SimilarCodeInspectOutput,
  SimilarCodeOutput,
  SimilarCodeReviewOutput,
  SimilarCodeStatusOutput,
} from "fallow/types";

const side = (name: string) => ({
  path: `src/${name}.ts`,
  name,
  start_line: 1,
  start_column: 1,
  end_line: 16,
  end_column: 1,
  source_sha256: "0",
});

const candidate: SimilarCodeCandidate = {
  candidate_id: "sc_1",
  review_key: "key_1",
  left: side("one"),
  right: side("two"),
  similarity: 0.97,
  similarity_band: "very-high",
  verification_status: "unverified",
  enrichment: {
    graph_relationship: "available",
    entry_point_reachability: "not-requested",
    callers: "available",
    callees: "not-requested",
    ownership: "unavailable",
    churn: "unavailable",
    tests: "unavailable",
    deterministic_clone_coverage: "unavailable",
    runtime: "unavailable",
  },
  actions: [],
};

export const DISCOVERY: SimilarCodeOutput = {
  kind: "similar-code",
  schema_version: "1",
  version: "3.21.0",
  elapsed_ms: 5,
  generation: {
    extraction_semantics_version: 1,
    embedding_semantics_version: 1,
    provider: {
      provider: "official-local-companion",
      companion_version: "3.21.0",
      protocol_version: 2,
      source_left_machine: false,
    },
    model: { model_id: "test/model", revision: "abc123", artifact_sha256: "0", license: "Apache-2.0", dimensions: 768 },
    parameters: {
      dtype: "f32",
      pooling: "mean",
      normalized: true,
      batch_size: 1,
      max_tokens: 1024,
      parameter_sha256: "0",
    },
    scope: { active: false, paths: [] },
    threshold: 0.8,
    min_lines: 3,
  },
  candidates: [candidate],
  completion: {
    status: "complete",
    phases: [{ phase: "embedding", status: "complete", processed: 2 }],
    limits: {
      max_files: 9,
      max_functions: 9,
      max_source_bytes: 9,
      max_function_bytes: 9,
      max_batch_size: 9,
      max_vector_bytes: 9,
      max_comparisons: 9,
      max_candidates: 9,
      max_neighbors_per_function: 9,
      timeout_ms: 9,
    },
    skips: [],
    cache: { status: "miss", hits: 0, misses: 2, writes: 2, invalid_entries: 0 },
    provider_inference_ms: 1,
  },
  diagnostics: [],
};

export const PARTIAL: SimilarCodeOutput = {
  ...DISCOVERY,
  candidates: [],
  completion: {
    ...DISCOVERY.completion,
    status: "partial",
    phases: [{ phase: "embedding", status: "timed-out", processed: 1 }],
    skips: [{ phase: "embedding", reason: "provider-failure", count: 1 }],
  },
};

const { candidates: _candidates, ...shared } = DISCOVERY;
const evidence = { callers: [{ path: "src/index.ts", name: "main", line: 9 }], callees: [], owners: [], tests: [] };

export const INSPECTION: SimilarCodeInspectOutput = {
  ...shared,
  kind: "similar-code-inspect",
  candidate,
  packet: {
    candidate_id: "sc_1",
    review_key: "key_1",
    availability: candidate.enrichment,
    left: evidence,
    right: evidence,
  },
};

export const REVIEW: SimilarCodeReviewOutput = {
  ...shared,
  kind: "similar-code-review",
  review: { candidates_sha256: "0", verdicts_sha256: "0" },
  candidates: [
    {
      candidate,
      verdict_match: "candidate-id",
      outcome: "same-responsibility",
      verdict: {
        candidate_id: "sc_1",
        review_key: "key_1",
        outcome: "same-responsibility",
        rationale: "Both add up prices.",
      },
    },
  ],
};

export const READY: SimilarCodeStatusOutput = {
  kind: "similar-code-status",
  schema_version: "1",
  version: "3.21.0",
  protocol_version: 2,
  embedding_semantics_version: 1,
  companion_version: "3.21.0",
  model_ready: true,
  model_id: "test/model",
  model_revision: "abc123",
  dimensions: 768,
  max_tokens: 1024,
  license: "Apache-2.0",
  cache_dir: "/models/abc123",
  download_bytes: 2 ** 20,
  analysis_offline: true,
  integrity_verified: true,
};

const cold: RuntimeCoverageFinding = {
  id: "fallow:prod:1",
  path: "src/lib.ts",
  function: "unused",
  line: 2,
  verdict: "safe_to_delete",
  confidence: "high",
  evidence: {
    static_status: "unused",
    test_coverage: "not_covered",
    v8_tracking: "tracked",
    observation_days: 1,
    deployments_observed: 1,
  },
};

export const COVERAGE = {
  kind: "coverage-analyze",
  schema_version: "1",
  version: "3.21.0",
  runtime_coverage: {
    verdict: "cold-code-detected",
    summary: { functions_hit: 3 },
    findings: [cold],
    blast_radius: [],
    importance: [],
    actionable: true,
  },
};
