export const PROVIDERS = ["anthropic", "openai", "openai-codex", "google", "github-copilot"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** The formats in which the made-up provider `scripted` can stand for a gateway or a local server. */
export type ModelApi = "openai-completions" | "openai-responses" | "anthropic-messages";

export interface ModelChoice {
  /** One of Pi's own providers, with nothing changed but its address. Defaults to `scripted`, with models m1 and m2. */
  provider?: Provider;
  /** The id of another of the provider's models. */
  model?: string;
  /** The format of `scripted`. Defaults to OpenAI Completions. */
  api?: ModelApi;
}

const DEFAULT_MODELS: Record<Provider | "scripted", string> = {
  scripted: "m1",
  anthropic: "claude-opus-5-5",
  openai: "gpt-6.2-sol",
  "openai-codex": "gpt-6.2-sol",
  google: "gemini-4-argon",
  "github-copilot": "gpt-6.2-sol",
};

const SCRIPTED_MODELS = ["m1", "m2"].map((id) => ({
  id,
  reasoning: true,
  input: ["text", "image"],
  contextWindow: 200_000,
  maxTokens: 4096,
  cost: { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 },
}));

// Pi reads an account id out of a Codex key, so this made-up one has the shape of a JWT.
const CODEX_KEY = `none.${btoa(JSON.stringify({ "https://api.openai.com/auth": { chatgpt_account_id: "none" } }))}.none`;

/** The `providers` of Pi's `models.json`, and the settings that select one. Child agents read the same files. */
export function modelConfiguration(
  origin: string,
  { provider, model, api = "openai-completions" }: ModelChoice,
): { providers: object; settings: { defaultModel: string; [name: string]: unknown } } {
  const at = (path: string, apiKey = "none"): object => ({ baseUrl: origin + path, apiKey });
  const scripted = { ...at(api === "anthropic-messages" ? "" : "/v1"), api, models: SCRIPTED_MODELS };
  const defaultProvider = provider ?? "scripted";
  const settings = { defaultProvider, defaultModel: model ?? DEFAULT_MODELS[defaultProvider] };
  if (!provider) return { providers: { scripted }, settings };
  const builtIn: Record<Provider, object> = {
    anthropic: at(""),
    openai: at("/v1"),
    "openai-codex": at("", CODEX_KEY),
    google: at("/v1beta"),
    "github-copilot": at(""),
  };
  return { providers: { scripted, ...builtIn }, settings: { ...settings, transport: "sse", cacheWarming: "off" } };
}
