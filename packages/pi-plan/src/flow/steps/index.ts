import type { FlowEvent, FlowProgress } from "../machine.ts";
import type { StepContext } from "./context.ts";
import { implement } from "./implement.ts";
import { review } from "./review.ts";
import { precheck, verify } from "./verify.ts";

/** Does the work of the current step, and says what came of it. Throws when the step cannot be completed. */
export function performStep(progress: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { step } = progress;
  if (step.phase === "precheck") return precheck(context);
  if (step.phase === "implement") return implement(progress, context);
  return step.phase === "verify" ? verify(step, progress, context) : review(progress, context);
}
