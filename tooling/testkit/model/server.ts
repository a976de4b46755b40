import { zstdDecompressSync } from "node:zlib";
import { serve } from "../loopback.ts";
import { anthropic } from "./anthropic.ts";
import { completions } from "./completions.ts";
import type { Format } from "./format.ts";
import { google } from "./google.ts";
import { responses } from "./responses.ts";
import { ProviderRules } from "./rules.ts";
import type { ModelRequest, Script, Step, Wire } from "./script.ts";

const FORMATS: Format[] = [completions, anthropic, responses, google];

/** Serves `script` in every format. The address of a request says which one it is in. */
export async function startModel(script: Script = []): Promise<{ origin: string; requests: ModelRequest[] }> {
  const requests: ModelRequest[] = [];
  const rules = new ProviderRules();
  let turns = 0;
  const origin = await serve(async ({ url = "", headers }, bytes, response) => {
    const fail = (status: number, message: string, type?: string): void => {
      response.writeHead(status).end(JSON.stringify({ error: { message, type } }));
    };
    const format = FORMATS.find(({ path }) => path.test(url));
    if (!format) return fail(404, `No scripted model answers at ${url}.`);
    const json = headers["content-encoding"] === "zstd" ? zstdDecompressSync(bytes) : bytes;
    const sent: { prompt_cache_key?: string } = JSON.parse(json.toString());
    const body = sent as never;

    const view = format.view(body, url);
    const { fillCache, sign, ...ruling } = rules.apply(format, format.blocks(body), view.model, sent.prompt_cache_key);
    const refusal = format.refusal?.(body);
    const wire: Wire = { headers, body, charged: headers["x-initiator"] === "user", refusal, ...ruling };
    const request = Object.defineProperty(view, "wire", { value: wire }) as ModelRequest;
    requests.push(request);
    if (refusal) return fail(400, refusal, "invalid_request_error");

    const turn = turns++;
    const step = await stepOf(script, request, turn);
    if (typeof step === "object" && "status" in step) return fail(step.status, step.message);
    fillCache();
    const answer = { parts: [step].flat(), turn, model: view.model, tokens: wire.tokens, bodyBytes: json.length, sign };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(format.stream(answer));
  });
  return { origin, requests };
}

async function stepOf(script: Script, request: ModelRequest, turn: number): Promise<Step> {
  const entry = typeof script === "function" ? await script(request, turn) : script[turn];
  return (typeof entry === "function" ? await entry(request) : entry) ?? "done";
}
