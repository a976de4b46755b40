// Fallow follows imports and guesses at members. pi-io-tools has a language server, which knows.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { EventBus } from "@earendil-works/pi-coding-agent";
import { displayPath } from "pi-workbench-core/host";
import { ask } from "pi-workbench-core/protocol";
import { toWords } from "../commands/arguments.ts";
import type { CheckedCall } from "../commands/request.ts";
import { type JsonObject, text } from "../reports/json.ts";
import type { Callers, OwnUses } from "../reports/model.ts";
import { DECIDES_FILES, type Probe } from "./examine.ts";
import { tracesIn } from "./own-uses.ts";

interface Question {
  /** As the answer names it, such as `Cart.total`. */
  label: string;
  name: string;
  line?: number;
}

interface Asking {
  request: CheckedCall;
  ownUses: Record<string, OwnUses>;
  events?: EventBus;
  signal?: AbortSignal;
  probe: Probe;
}

const MAX_CLASSES = 8;
const MAX_REFERENCES = 200;

/** Asks `refs` about the member, or the export that nothing imports, which a document traces. */
export async function findCallers(document: JsonObject, asking: Asking): Promise<Callers[] | undefined> {
  const trace = tracesIn(document).find((one) => one.member_name || (one.export_name && !one.is_used));
  if (!trace || !asking.events) return undefined;
  const path = text(trace.file);
  const questions = trace.member_name ? await aboutMember(trace, asking) : aboutExport(trace, asking);
  const found: Callers[] = [];
  for (const question of questions) {
    const callers = await askAbout(path, question, asking.events, asking);
    if (!callers) return undefined;
    found.push(callers);
  }
  return found;
}

function aboutExport(trace: JsonObject, { ownUses }: Asking): Question[] {
  const label = text(trace.export_name);
  const { localName = label, declaredAt } = ownUses[`${trace.file}:${label}`] ?? {};
  return localName === "default" ? [] : [{ label, name: localName, line: declaredAt }];
}

// The trace gives no line, and names one class where several in the file may have such a member. The findings say both.
async function aboutMember(trace: JsonObject, { request, probe }: Asking): Promise<Question[]> {
  const name = text(trace.member_name);
  const kept = toWords(request.options.filter((option) => DECIDES_FILES.has(option.name)));
  const args = ["--unused-class-members", "--unused-enum-members", "--no-type-aware", ...kept];
  const { findings } = await probe({ command: "dead-code", args }).catch(() => ({ findings: [] }));
  const flagged = findings.filter(({ raw }) => raw.path === trace.file && raw.member_name === name);
  if (flagged.length === 0) return [{ label: `${trace.owner_export}.${name}`, name }];
  return flagged.slice(0, MAX_CLASSES).map(({ subject, places }) => ({ label: subject, name, line: places[0]?.line }));
}

/** Undefined when no package answers. */
async function askAbout(
  path: string,
  { label, name, line }: Question,
  events: EventBus,
  { request, signal }: Asking,
): Promise<Callers | undefined> {
  const reply = await ask(events, "references", { path: resolve(request.root, path), name, line, signal });
  if (reply.status === "absent") return undefined;
  const none = { label, references: [], omitted: 0, gaps: [] };
  if (reply.status === "incompatible") return { ...none, failure: "update pi-fallow and pi-io-tools to match" };
  if (reply.status === "failed") return { ...none, failure: reply.reason.split("\n")[0] };
  const root = realpathSync(request.root);
  const all = reply.value.references
    .map((reference) => ({ ...reference, path: displayPath(root, reference.path) }))
    .filter((reference) => reference.path !== path || reference.role === "use" || isAnother(reference, line));
  const references = all.toSorted((a, b) => Number(b.isProven) - Number(a.isProven)).slice(0, MAX_REFERENCES);
  return { label, references, omitted: all.length - references.length, gaps: reply.value.gaps };
}

/** A declaration that it implements or overrides, and not its own. */
function isAnother({ role, line }: { role: string; line: number }, ownLine: number | undefined): boolean {
  return role === "declaration" && ownLine !== undefined && line !== ownLine;
}
