import { mergeLayers, type Overrides, type SettingsLayer, type SettingsProblem } from "pi-workbench-core/settings";
import { type Domain, SCHEMA, type Settings } from "./schema.ts";

/** A domain is missing when it is switched off or invalid. */
export interface ResolvedSettings extends Partial<Settings> {
  problems: string[];
}

interface Problem {
  /** The domains that it switches off. */
  domains: Domain[];
  message: string;
}

const DOMAINS = Object.keys(SCHEMA.properties) as Domain[];

/** Lays later files over earlier ones and the defaults, then checks values against each other. */
export function resolveSettings(layers: readonly SettingsLayer[]): ResolvedSettings {
  const values = mergeSettings(layers);
  const faults = layers.flatMap(({ problems }) => problems);
  const problems = [
    ...faults.map((fault) => ({ domains: domainsHitBy(fault), message: fault.message })),
    ...conflicts(values),
  ];
  const usable = DOMAINS.filter(
    (domain) => values[domain].enabled && !problems.some(({ domains }) => domains.includes(domain)),
  );
  return {
    ...Object.fromEntries(usable.map((domain) => [domain, values[domain]])),
    problems: problems.map(({ domains, message }) =>
      domains.length === 0
        ? message
        : `${message} ${domains.join(" and ")} ${domains.length > 1 ? "are" : "is"} off until this is fixed.`,
    ),
  };
}

/** Every value, from the last layer that gives a valid one. */
export function mergeSettings(layers: readonly { overrides: Overrides }[]): Settings {
  return mergeLayers(SCHEMA, layers);
}

function domainsHitBy(problem: SettingsProblem): Domain[] {
  if (problem.kind === "untrusted") return [];
  const named = DOMAINS.filter((domain) => problem.kind === "invalid" && problem.key[0] === domain);
  // Otherwise there is no telling which was meant.
  return named.length > 0 ? named : DOMAINS;
}

/** Values that are each in range, and contradict one another. */
export function conflicts({ fileTools: { edit }, shellReducer }: Settings): Problem[] {
  const { passthrough, outputBudget, evidence } = shellReducer;
  const atMost = (domain: Domain, low: string, lowValue: number, high: string, highValue: number): Problem[] =>
    lowValue > highValue
      ? [
          {
            domains: [domain],
            message: `${domain}.${low} (${lowValue}) must not exceed ${domain}.${high} (${highValue}).`,
          },
        ]
      : [];
  return [
    atMost(
      "fileTools",
      "edit.changeRegionContextLines",
      edit.changeRegionContextLines,
      "edit.changeRegionMaxLines",
      edit.changeRegionMaxLines,
    ),
    atMost(
      "shellReducer",
      "passthrough.maxLines",
      passthrough.maxLines,
      "outputBudget.maxVisibleLines",
      outputBudget.maxVisibleLines,
    ),
    atMost(
      "shellReducer",
      "passthrough.maxBytes",
      passthrough.maxBytes,
      "outputBudget.maxVisibleBytes",
      outputBudget.maxVisibleBytes,
    ),
    atMost(
      "shellReducer",
      "evidence.maxFileBytes",
      evidence.maxFileBytes,
      "evidence.maxSessionBytes",
      evidence.maxSessionBytes,
    ),
  ].flat();
}
