import { extname } from "node:path";
import { type Finding, SIGNS, shownLines } from "../findings/finding.ts";
import { fromMarkdown, highlighted, html, type Markup, type PageContent } from "./html.ts";
import { proofMarkdown } from "./markdown.ts";
import { details, labels } from "./summary.ts";

/** One finding on the page: its prose beside its part of the diff. */
export function card(finding: Finding): Markup {
  const { id, title, severity, file, line, deleted } = finding;
  const prose = details(finding).map(([label, text]) => html`<dt>${label}</dt><dd>${fromMarkdown(text)}</dd>`);
  return html`<article id="${id}" class="${severity}">
<h2>${id} ${title}</h2>
${labels(finding).map((label) => html`<span class="label ${label.replaceAll(" ", "-")}">${label}</span>`)}
<div class="sides">
<dl>${prose}</dl>
<div><div class="place">${file}:${line}${deleted ? " (deleted)" : ""}</div><pre class="diff">${diffRows(finding)}</pre>${proof(finding)}</div>
</div>
</article>`;
}

function diffRows(finding: Finding): Markup[] {
  const language = extname(finding.file).slice(1);
  return shownLines(finding).map(({ kind, line, text }) => {
    const style = `row ${kind}${line === finding.line ? " cited" : ""}`;
    return html`<span class="${style}"><span class="number">${line ?? ""} ${SIGNS[kind]}</span><span>${highlighted(text, language)}</span></span>`;
  });
}

function proof({ proof }: Finding): PageContent {
  if (!proof?.test) return "";
  const body = fromMarkdown(proofMarkdown(proof).join("\n\n"));
  if (proof.status === "reproduced") return html`<div class="proof">${body}</div>`;
  return html`<details class="proof"><summary>The test that was tried</summary>${body}</details>`;
}
