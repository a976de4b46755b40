import type { ExtensionAPI, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { oneLine, plainText } from "pi-workbench-core/host";
import { type Static, Type } from "typebox";
import { PLAN_TOOLS } from "../mode/own-tools.ts";

const parameters = Type.Object({
  question: Type.String(),
  options: Type.Array(Type.String(), { description: "Short answers to pick from, your recommendation first" }),
});

type Question = Static<typeof parameters>;

interface UserAnswer {
  kind: "chosen" | "typed" | "dismissed" | "no-ui";
  text?: string;
}

const OWN_ANSWER = "Type my own answer";

const REPORTS: Record<UserAnswer["kind"], string> = {
  chosen: "The user chose: ",
  typed: "The user wrote: ",
  dismissed: "The user dismissed the question without answering.",
  "no-ui":
    "Nobody was asked: this run has no UI. Take the most reasonable option, and name it in the plan as an assumption.",
};

export function registerAskQuestion(pi: ExtensionAPI): void {
  pi.registerTool<typeof parameters, UserAnswer>({
    name: "ask_plan_question",
    label: "Ask",
    description: PLAN_TOOLS.ask_plan_question,
    parameters,
    constrainedSampling: { type: "json_schema", strict: "prefer" },
    prepareArguments: withoutBlankOptions,
    exposure: "model-only",
    executionMode: "sequential",
    async execute(_id, { question, options }, signal, _onUpdate, ctx) {
      if (question.trim() === "") throw new Error("The question is empty.");
      const answer: UserAnswer = ctx.hasUI
        ? await ask(ctx.ui, plainText(question), options, signal)
        : { kind: "no-ui" };
      return { content: [{ type: "text", text: REPORTS[answer.kind] + (answer.text ?? "") }], details: answer };
    },
    renderCall: ({ question }, theme) =>
      new Text(`${theme.fg("toolTitle", theme.bold("question"))} ${oneLine(String(question ?? ""), 400)}`, 0, 0),
  });
}

/** A model with nothing to offer leaves the options out, or fills them with `null` or `[""]`. */
function withoutBlankOptions(input: unknown): Question {
  const given = input as Question;
  const options: unknown = given?.options || [];
  if (!Array.isArray(options)) return given;
  return { ...given, options: options.filter((option) => String(option ?? "").trim() !== "") };
}

async function ask(
  ui: ExtensionUIContext,
  question: string,
  options: string[],
  signal?: AbortSignal,
): Promise<UserAnswer> {
  const dialog = { signal };
  // Numbered, so that no option can be mistaken for another or for our own.
  const labels = options.map((option, index) => `${index + 1}. ${oneLine(option)}`);
  for (;;) {
    const choice = labels.length > 0 ? await ui.select(question, [...labels, OWN_ANSWER], dialog) : OWN_ANSWER;
    if (choice === undefined) return { kind: "dismissed" };
    if (choice !== OWN_ANSWER) return { kind: "chosen", text: options[labels.indexOf(choice)] ?? choice };
    const text = (await ui.input(question, undefined, dialog))?.trim();
    if (text) return { kind: "typed", text };
    if (labels.length === 0 || signal?.aborted) return { kind: "dismissed" };
  }
}
