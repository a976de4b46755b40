import type { FallowCall } from "../commands/request.ts";
import type { Entry } from "../reports/model.ts";

/** Something to do to the files of `entries`. */
export interface Act {
  kind: "act";
  action: "edit" | "suppress" | "fix" | "undo";
  entries: Entry[];
}

/** What the navigator closes for. */
export type Exit =
  Act | { kind: "optional" } | { kind: "run"; call: FallowCall } | { kind: "prompt"; entries: Entry[] };
