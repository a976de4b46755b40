// Decides where reproductions may run: in a throw-away view, or with the user's consent in a plain copy.
import { askForPlainCopy, probeSandbox } from "pi-workbench-core/sandbox";
import type { Prover } from "../pipeline/prove.ts";
import { runTrials, type TrialSite } from "../pipeline/trials.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { loadSettings } from "../store/settings.ts";
import type { Audience } from "./state.ts";

type SiteLookup = { site: TrialSite; reason?: never } | { site?: never; reason: string };

/** Tells the user at once, before any reviewer is paid, when nothing can be run. */
export async function proverFor(audience: Audience, scope: ReviewScope): Promise<Prover> {
  // A pull request, or commits that are not checked out, may be anyone's.
  const isOwnWork = !scope.pull && (scope.commit === undefined || scope.directory === scope.root);
  const { site, reason } = await findSite(audience, scope.root, isOwnWork);
  if (site) return { status: "ready", runTrials: (test, signal) => runTrials(site, scope, test, signal) };
  await audience.warn(`Findings will not be run. ${reason}`);
  return { status: "unavailable", reason };
}

export async function findSite({ session, ctx }: Audience, root: string, isOwnWork: boolean): Promise<SiteLookup> {
  const site = { root, timeoutMs: loadSettings(ctx).settings.verifyTimeoutSeconds * 1000 };
  const sandbox = await probeSandbox();
  if (sandbox.available) return { site };
  if (!isOwnWork)
    return { reason: `${sandbox.reason} A plain copy never stands in for code that may be someone else's.` };
  session.allowsPlainCopy ||= await askForPlainCopy(ctx, sandbox.reason);
  return session.allowsPlainCopy ? { site: { ...site, plainCopy: true } } : { reason: sandbox.reason };
}
