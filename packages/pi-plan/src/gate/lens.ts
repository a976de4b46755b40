// The tools of pi-lens 3.8, which does not answer the call-effect message.
import type { ToolCall } from "pi-workbench-core/protocol";
import { ALLOW, block, type Ruling } from "./ruling.ts";
import { words } from "./shell/argument.ts";

const READING = new Set(
  words(`lens_diagnostics lsp_diagnostics module_report project_report read_symbol read_enclosing symbol_search
    ast_grep_search ast_grep_outline ast_grep_dump pi_lens_activate_tools`),
);

/** These show a preview unless they are given `apply`. */
const PREVIEWING = new Set(["ast_grep_replace", "lsp_navigation"]);

/** Undefined for any other tool. */
export function judgeLensCall({ toolName, input }: ToolCall): Ruling | undefined {
  if (PREVIEWING.has(toolName)) return input.apply ? block(`${toolName} with apply makes changes`) : ALLOW;
  return READING.has(toolName) ? ALLOW : undefined;
}
