import { expect, it } from "vitest";
import { startsAgents } from "../../src/gate/sub-agents.ts";

it.each([
  ["subagent_launch", "", {}, true],
  ["agent_message", "", {}, true],
  ["Agent", "", {}, true],
  ["Task", "", {}, true],
  ["spawnWorker", "", {}, true],
  ["mcp__crew__delegate", "", {}, true],
  ["run", "", { subagent_type: {} }, true],
  ["oracle", "Ask a sub-agent for a second opinion.", {}, true],
  ["dispatch", "Hands the work to a separate agent.", {}, true],
  ["task_list", "Lists the tasks of the agent.", {}, false],
  ["fetch", "Gets a page.", { userAgent: {} }, false],
  ["reagents", "", {}, false],
])("takes %s (%s) for a sub-agent tool, or not", (toolName, description, properties, expected) => {
  expect(startsAgents({ toolName, input: {} }, { description, parameters: { properties } })).toBe(expected);
});
