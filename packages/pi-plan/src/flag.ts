import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { FLAG } from "./state.ts";

const PLACEHOLDER_PROVIDER = "pi-plan-flag";

/**
 * Makes `--plan` known to Pi without clashing with another extension's.
 * Pi exits when two extensions register one flag while they load, and also when it is given a flag that none has.
 * Between those two checks it calls no handler, but it does read the providers that extensions have registered.
 */
export function offerFlag(pi: ExtensionAPI): void {
  pi.registerProvider(PLACEHOLDER_PROVIDER, {
    get models() {
      pi.registerFlag("plan", FLAG);
      return [];
    },
  });
  pi.on("session_start", () => pi.unregisterProvider(PLACEHOLDER_PROVIDER));
}

/** In `pi --plan "task"`, Pi takes the task for the flag's value and then drops it. */
export function promptAfterFlag(): string | undefined {
  const index = process.argv.indexOf("--plan");
  const next = index < 0 ? undefined : process.argv[index + 1];
  return next && !/^(?:[-@]|true$)/.test(next) ? next : undefined;
}
