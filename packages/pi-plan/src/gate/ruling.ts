export interface Objection {
  /** `block`: it writes. `confirm`: it is not proven to only read. */
  action: "confirm" | "block";
  /** A clause without a full stop. */
  reason: string;
  /** The piece of a shell command that the reason is about. */
  part?: string;
  /** The first words of the command that the reason is about, if they could be allowed as a whole. */
  prefix?: string[] | undefined;
  /** Each call needs its own answer, since allowing the tool would lift the gate. */
  asksEveryTime?: boolean;
}

export type Ruling = { action: "allow" } | Objection;

export const ALLOW: Ruling = { action: "allow" };

const SEVERITY = { allow: 0, confirm: 1, block: 2 } as const;

export function confirm(reason: string): Objection {
  return { action: "confirm", reason };
}

export function block(reason: string): Objection {
  return { action: "block", reason };
}

/** The first of the most severe rulings. */
export function strictest(rulings: readonly Ruling[]): Ruling {
  return rulings.reduce((worst, next) => (SEVERITY[next.action] > SEVERITY[worst.action] ? next : worst), ALLOW);
}
