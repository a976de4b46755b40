import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { ask, type ToolCall } from "pi-workbench-core/protocol";
import { isOwnTool } from "../mode/own-tools.ts";
import { judgeLensCall } from "./lens.ts";
import { ALLOW, block, confirm, type Ruling } from "./ruling.ts";
import { words } from "./shell/argument.ts";
import { classifyCommand } from "./shell/classify.ts";
import { SUB_AGENT_OBJECTION, startsAgents } from "./sub-agents.ts";

/** What the user has said is read-only, in the settings or in a dialog. */
export interface Additions {
  readOnlyTools: readonly string[];
  /** The first words of shell commands. */
  trustedCommands: readonly (readonly string[])[];
}

const family = (prefix: string, names: string): string[] => words(names).map((name) => `${prefix}_${name}`);

const READING = new Set([
  ...words("read ls grep find"),
  // A codemode script can act only through other tools, and each of those calls comes here too.
  ...words("codemode tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource"),
  ...words("ffgrep fffind fff_multi_grep fff_grep fff_find_files multi_grep find_files"),
  ...words("web_search web_fetch web_extract web_map web_crawl fetch_content get_search_content code_search"),
  ...family("munin", "search get list recent capabilities"),
  ...family(
    "serena",
    `find_symbol find_referencing_symbols find_declaration find_implementations get_symbols_overview search_for_pattern
    get_diagnostics_for_file read_file list_dir find_file read_memory list_memories get_current_config status list_tools
    check_onboarding_performed initial_instructions`,
  ),
]);

const WRITING = new Set([
  ...words("edit write apply_patch"),
  ...family("munin", "store delete update share"),
  ...family(
    "serena",
    `replace_symbol_body insert_after_symbol insert_before_symbol rename_symbol safe_delete_symbol replace_content
    replace_regex replace_lines delete_lines insert_at_line create_text_file write_memory edit_memory rename_memory
    delete_memory`,
  ),
]);

/** The calls that one call stands for: its parts if it is a well-formed `multi_tool_use.parallel`, or else itself. */
export function unwrap(call: ToolCall): ToolCall[] {
  const uses: unknown = call.input.tool_uses;
  if (call.toolName !== "multi_tool_use.parallel" || !Array.isArray(uses)) return [call];
  return uses.flatMap((use) => {
    const { recipient_name: name, parameters } = use ?? {};
    if (typeof name !== "string" || typeof parameters !== "object" || parameters === null) return [call];
    return unwrap({ toolName: name.replace(/^functions\./, ""), input: parameters });
  });
}

/** The user's additions can spare a confirmation, but never lift a block. */
export async function judgeCall(call: ToolCall, additions: Additions, pi: ExtensionAPI, cwd: string): Promise<Ruling> {
  const { toolName, input } = call;
  if (toolName === "bash") {
    if (typeof input.command !== "string") return confirm("the call holds no command");
    return classifyCommand(input.command, additions.trustedCommands, cwd);
  }
  if (toolName === "powershell") return confirm("PowerShell commands are not examined");
  const name = toolName.replace(/^mcp__(serena|munin|fff)__(?:\1_)?/, "$1_").replaceAll("-", "_");
  if (WRITING.has(name)) return block(`${toolName} makes changes`);
  if (isOwnTool(pi, toolName)) return ALLOW;
  return judgeByOwner(call, name, additions, pi);
}

/** `name` is the tool's name without the prefix of its MCP server. */
async function judgeByOwner(call: ToolCall, name: string, additions: Additions, pi: ExtensionAPI): Promise<Ruling> {
  const { toolName } = call;
  const reply = await ask(pi.events, "callEffect", call);
  const { effect, reason } = (reply.status === "answered" && reply.value) || {};
  if (effect === "write") return block(reason ?? `this ${toolName} call makes changes`);
  if (effect === "read") return ALLOW;
  // A familiar name counts only where no owner has spoken, since a package may put its own tool under it.
  const hasOwner = reply.status === "answered" || reply.status === "failed";
  const familiar = READING.has(name) ? ALLOW : judgeLensCall(call);
  if (!hasOwner && familiar) return familiar;
  if (additions.readOnlyTools.some((pattern) => matches(pattern, toolName))) return ALLOW;

  const tool = pi.getAllTools().find((each) => each.name === toolName);
  if (startsAgents(call, tool)) return SUB_AGENT_OBJECTION;
  if (reply.status === "incompatible") return confirm("its package and pi-plan are of versions that do not match");
  return confirm(reason ?? `${toolName} is not known to be read-only`);
}

function matches(pattern: string, name: string): boolean {
  const pieces = pattern.split("*").map((piece) => piece.replace(/\W/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`).test(name);
}
