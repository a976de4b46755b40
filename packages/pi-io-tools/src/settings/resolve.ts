import { type Domain, isSetting, SCHEMA, type Section, type Settings } from "./schema.ts";

export type Overrides = Record<string, unknown>;

/** One settings file: its sparse overrides, or why it could not be read. */
export type Layer = { path: string; overrides: Overrides } | { path: string; error: string };

/** A domain is missing when it is switched off or invalid. */
export interface ResolvedSettings extends Partial<Settings> {
  problems: string[];
}

interface Problem {
  /** Undefined when there is no telling which domain was meant. */
  domain: Domain | undefined;
  message: string;
}

const DOMAINS = Object.keys(SCHEMA) as Domain[];

/** Checks each layer, lays later ones over earlier ones and the defaults, then checks values against each other. */
export function resolveSettings(layers: readonly Layer[]): ResolvedSettings {
  const values = mergeLayers(layers);
  const problems = [...layers.flatMap(layerProblems), ...conflicts(values)];
  const usable = DOMAINS.filter(
    (domain) => values[domain].enabled && !problems.some((problem) => (problem.domain ?? domain) === domain),
  );
  return {
    ...Object.fromEntries(usable.map((domain) => [domain, values[domain]])),
    problems: problems.map(({ domain, message }) =>
      domain
        ? `${message} ${domain} is off until this is fixed.`
        : `${message} fileTools and shellReducer are off until this is fixed.`,
    ),
  };
}

/** Every value, from the last layer that gives a valid one. */
export function mergeLayers(layers: readonly Layer[]): Settings {
  const given = layers.map((layer) => ("overrides" in layer ? layer.overrides : {}));
  return merge(SCHEMA, given) as Settings;
}

export function isRecord(value: unknown): value is Overrides {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function merge(section: Section, layers: unknown[]): unknown {
  return Object.fromEntries(
    Object.entries(section).map(([key, node]) => {
      const given = layers.filter(isRecord).map((layer) => layer[key]);
      return [key, isSetting(node) ? (given.findLast(node.accepts) ?? node.initial) : merge(node, given)];
    }),
  );
}

function layerProblems(layer: Layer): Problem[] {
  if ("error" in layer) return [{ domain: undefined, message: `${layer.path}: ${layer.error}.` }];
  return Object.entries(layer.overrides).flatMap(([key, value]) =>
    faults(SCHEMA, { [key]: value }, "").map((fault) => ({
      domain: DOMAINS.find((domain) => domain === key),
      message: `${layer.path}: ${fault}.`,
    })),
  );
}

function faults(section: Section, given: Overrides, prefix: string): string[] {
  return Object.entries(given).flatMap(([key, value]) => {
    const name = prefix + key;
    const node = Object.hasOwn(section, key) ? section[key] : undefined;
    if (!node) return `${name} is not a setting (the keys here are ${Object.keys(section).join(", ")})`;
    if (isSetting(node)) {
      return node.accepts(value) ? [] : `${name} must be ${node.expected}, not ${JSON.stringify(value)}`;
    }
    return isRecord(value)
      ? faults(node, value, `${name}.`)
      : `${name} must be an object, not ${JSON.stringify(value)}`;
  });
}

/** Values that are each in range, and contradict one another. */
export function conflicts({ fileTools: { edit }, shellReducer }: Settings): Problem[] {
  const { passthrough, outputBudget, evidence } = shellReducer;
  const atMost = (domain: Domain, low: string, lowValue: number, high: string, highValue: number): Problem[] =>
    lowValue > highValue
      ? [{ domain, message: `${domain}.${low} (${lowValue}) must not exceed ${domain}.${high} (${highValue}).` }]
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
