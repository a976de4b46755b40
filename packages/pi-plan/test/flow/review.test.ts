import { createEventBus } from "@earendil-works/pi-coding-agent";
import { answer } from "pi-workbench-core/protocol";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { requestReview } from "../../src/flow/review.ts";
import { requireReviewer } from "../../src/flow/setup.ts";

const MINUTE = 60_000;

/** Starts a review that never answers, and returns what the reviewer was given. */
function startHangingReview() {
  const events = createEventBus();
  const seen = {};
  answer(events, "review", (request) => {
    Object.assign(seen, request);
    return new Promise(() => {});
  });
  const request = { signal: new AbortController().signal, onProgress: () => {} };
  seen.failure = requestReview(events, request, { reviewIdleSeconds: 180, reviewLimitSeconds: 1200 }).catch(String);
  return seen;
}

describe("the review's time limits", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  it("end it three minutes after the last progress", async () => {
    const review = startHangingReview();
    vi.advanceTimersByTime(2 * MINUTE);
    review.onProgress("read a file");
    vi.advanceTimersByTime(3 * MINUTE - 1);
    expect(review.signal.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect(await review.failure).toContain("180 s without progress");
    expect(review.signal.aborted).toBe(true);
  });

  it("end it after twenty minutes, however busy it is", async () => {
    const review = startHangingReview();
    for (let minute = 0; minute < 20; minute++) {
      expect(review.signal.aborted).toBe(false);
      review.onProgress("busy");
      vi.advanceTimersByTime(MINUTE);
    }
    expect(await review.failure).toContain("1200 s in all");
  });
});

it("tells a pi-review of another version from a missing one", async () => {
  const events = createEventBus();
  await expect(requireReviewer(events)).rejects.toThrow("pi install");
  events.on("pi-workbench:reviewAvailable", (envelope) => envelope.reply(99));
  await expect(requireReviewer(events)).rejects.toThrow("versions that do not match");
});
