import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type ExtensionAPI, formatSize, keyHint } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text } from "@earendil-works/pi-tui";
import { countOf } from "pi-workbench-core/host/text";
import type { ReducedDetails } from "../reducer/pi-result.ts";

/** The terminal redraws all that is expanded, so more than this would make it crawl. */
const MAX_SHOWN_BYTES = 256 * 1024;

/** Has a reduced `bash` result say so on screen, and show the original when it is expanded. */
export function drawReducedOutput(pi: ExtensionAPI): void {
  // Older hosts have no such hook. They name the file under the result.
  pi.registerToolRenderer?.((toolName, next) => {
    const base = next();
    const draw = base?.renderResult;
    if (toolName !== "bash" || !draw) return base;
    return {
      ...base,
      renderResult(result, options, theme, context) {
        const details = result.details as ReducedDetails | undefined;
        if (details?.reduced?.version !== 1) return draw(result, options, theme, context);
        const { totalLines, original: path } = details.reduced;
        const reducedLines = result.content.flatMap((part) => (part.type === "text" ? part.text.split("\n") : []));
        const original = options.expanded && path ? readOriginal(path) : undefined;
        const status = context.isError ? `\n${reducedLines.at(-1)}` : "";
        const content = original === undefined ? result.content : [{ type: "text" as const, text: original + status }];
        const fresh = { ...context, lastComponent: undefined };
        const output = draw({ ...result, content, details: undefined }, options, theme, fresh);

        const sizes = `Reduced for the model: ${totalLines} to ${countOf(reducedLines.length, "line")}.`;
        const source = original === undefined ? "The original is no longer kept." : `This is the original: ${path}`;
        const hint = options.expanded ? theme.fg("muted", source) : keyHint("app.tools.expand", "shows the original");
        return stack(output, new Text(`${theme.fg("warning", sizes)} ${hint}`, 0, 0));
      },
    };
  });
}

function stack(...components: Component[]): Component {
  const container = new Container();
  for (const component of components) container.addChild(component);
  return container;
}

/** Undefined once the file has expired. */
function readOriginal(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const part = (start: number, length: number): string => {
      const buffer = Buffer.alloc(length);
      return buffer.toString("utf8", 0, readSync(file as number, buffer, 0, length, start));
    };
    if (size <= MAX_SHOWN_BYTES) return part(0, size);
    const half = MAX_SHOWN_BYTES / 2;
    return `${part(0, half)}\n[… ${formatSize(size - MAX_SHOWN_BYTES)} more in the file …]\n${part(size - half, half)}`;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
