import { createEventBus } from "@earendil-works/pi-coding-agent";
import { answer, ask } from "pi-workbench-core/protocol";
import { expect, it } from "vitest";
import * as released from "./fixtures/released-protocol.ts";

const call = (toolName) => ({ toolName, input: {} });

it("gets the answer of the package that takes the message up", async () => {
  const bus = createEventBus();
  answer(bus, "callEffect", ({ toolName }) => (toolName === "a" ? { effect: "read" } : undefined));
  answer(bus, "callEffect", ({ toolName }) => (toolName === "b" ? Promise.resolve({ effect: "write" }) : undefined));
  expect(await ask(bus, "callEffect", call("b"))).toEqual({ status: "answered", value: { effect: "write" } });
  expect(await ask(bus, "callEffect", call("c"))).toEqual({ status: "absent" });
});

it("reports a handler's failure", async () => {
  const bus = createEventBus();
  answer(bus, "planMode", () => {
    throw new Error("broken");
  });
  expect(await ask(bus, "planMode", {})).toEqual({ status: "failed", reason: "broken" });
});

it("acts on neither a question nor an answer in another version", async () => {
  const bus = createEventBus();
  bus.on("pi-workbench:planMode", ({ reply }) => reply(2, { on: true }));
  expect(await ask(bus, "planMode", {})).toEqual({ status: "incompatible", version: 2 });

  const replies = [];
  answer(bus, "reviewAvailable", () => true);
  bus.emit("pi-workbench:reviewAvailable", { version: 2, request: {}, reply: (...reply) => replies.push(reply) });
  expect(replies).toEqual([[1]]);
});

it.each(["reviewAvailable", "review", "callEffect", "planMode", "staticFindings", "anchorsShown"])(
  "exchanges %s with a released package, both ways",
  async (name) => {
    for (const [asker, answerer] of [
      [{ ask }, released],
      [released, { answer }],
    ]) {
      const bus = createEventBus();
      answerer.answer(bus, name, (request) => ({ echo: request }));
      expect(await asker.ask(bus, name, { a: 1 })).toEqual({ status: "answered", value: { echo: { a: 1 } } });
    }
  },
);
