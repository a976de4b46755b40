// Puts the plan back after a compaction's summary. It is chosen at the first request and then stored, because a text
// that changed later would spoil the cache and void the model's reasoning from there on.
import type { ContextEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { textOf } from "pi-workbench-core/host/text";
import { ENTRY, type ModeState } from "../state.ts";
import { readPlan } from "./files.ts";
import { quotePlan } from "./quote.ts";

type Messages = ContextEvent["messages"];

/** A session entry. It holds for the compaction before it. */
interface Reminder {
  version: 1;
  /** Whether it was chosen in plan mode, and so whether a draft was looked for. */
  planning: boolean;
  text?: string | undefined;
}

interface ReminderSources {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  state: ModeState;
}

const DRAFT_LEAD = "This is the latest draft of the plan. The user has not approved it.";
const APPROVED_LEAD = "This is the plan that the user approved earlier. Some or all of it may be done.";

export async function remindOfPlan(messages: Messages, session: ReminderSources): Promise<Messages | undefined> {
  const index = messages.findLastIndex(({ role }) => role === "compactionSummary");
  const summary = messages[index];
  if (!summary) return undefined;
  const { text } = await settleReminder(messages, session);
  if (text === undefined) return undefined;
  return messages.toSpliced(index + 1, 0, {
    role: "custom",
    customType: "pi-plan:plan",
    content: text,
    display: false,
    timestamp: summary.timestamp,
  });
}

async function settleReminder(messages: Messages, { pi, ctx, state }: ReminderSources): Promise<Reminder> {
  const stored = storedReminder(ctx);
  const hasResumedPlanning = state.planning && !stored?.planning;
  if (stored && !hasResumedPlanning) return stored;
  const otherwise = stored ? stored.text : approvedText(messages, state);
  const reminder: Reminder = {
    version: 1,
    planning: state.planning,
    text: (await draftText(state)) ?? otherwise,
  };
  pi.appendEntry(ENTRY.reminder, reminder);
  return reminder;
}

function storedReminder(ctx: ExtensionContext): Reminder | undefined {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((each) => each.type === "compaction" || (each.type === "custom" && each.customType === ENTRY.reminder));
  const reminder = entry?.type === "custom" ? (entry.data as Reminder | undefined) : undefined;
  return reminder?.version === 1 ? reminder : undefined;
}

async function draftText({ planning, draft }: ModeState): Promise<string | undefined> {
  if (!planning || !draft) return undefined;
  const plan = await readPlan(draft).catch(() => undefined);
  return plan && `${DRAFT_LEAD}\n\n${quotePlan(plan)}`;
}

function approvedText(messages: Messages, { approved }: ModeState): string | undefined {
  if (!approved) return undefined;
  const quoted = quotePlan(approved);
  const isStillThere = messages.some((message) => message.role === "user" && textOf(message.content).includes(quoted));
  return isStillThere ? undefined : `${APPROVED_LEAD}\n\n${quoted}`;
}
