import { countOf, plainText } from "pi-workbench-core/host/text";
import { blocks, type Finding, standing } from "../findings/finding.ts";
import type { ReviewReport } from "../findings/report.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { coverageSentence, details, editedFiles, editsSentence, headline, labels } from "./summary.ts";

/** Text that is already HTML. Only `html` makes it, so nothing reaches the page unescaped by oversight. */
interface Markup {
  markup: string;
}

type PageContent = string | number | Markup | PageContent[];

/** One page that needs no other file, runs no script and makes no request. */
export function reportPage(report: ReviewReport): string {
  const { problems, edits, staticEvidence, coverage, createdAt } = report;
  const refuted = report.findings.filter(({ verdict }) => verdict === "refuted");
  const statics = staticEvidence?.findings.map(
    ({ file, line, kind, message }) => `${file}${line ? `:${line}` : ""} ${kind}: ${message}`,
  );
  const editedSections = Object.entries(edits ? editedFiles(edits, String) : {}).map(([heading, files]) =>
    listSection(heading, files),
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${headline(report)}</title>
<style>${{ markup: PAGE_STYLE }}</style>
</head>
<body>
<header><h1>${headline(report)}</h1><p>${coverageSentence(report)} ${createdAt.slice(0, 16).replace("T", " ")} UTC.</p></header>
<main>
${listSection("Incomplete, so there may be more to find", problems, "alert")}
${listSection("Edits", edits ? [editsSentence(edits)] : [])}
${editedSections}
${standing(report).map(card)}
${listSection(`Static evidence from ${staticEvidence?.source}, which no reviewer has judged`, [...(staticEvidence?.degraded ?? []), ...(statics ?? [])])}
${refuted.length > 0 ? html`<details><summary>${countOf(refuted.length, "refuted finding")}</summary>${refuted.map(card)}</details>` : ""}
${listSection("Files in scope", coverage.files)}
${listSection(
  "Skipped",
  coverage.skipped.map(({ path, reason }) => `${path} (${reason})`),
)}
</main>
</body>
</html>
`.markup;
}

function card(finding: Finding): Markup {
  const { id, title, file, line, deleted, excerpt } = finding;
  const rows = excerpt.lines.map((text, index) => {
    const number = excerpt.firstLine + index;
    return html`<span class="${number === line ? "row cited" : "row"}"><span class="number">${number}</span><span>${text}</span></span>`;
  });
  return html`<article id="${id}" class="${blocks(finding) ? "alert" : ""}">
<h2>${id} ${title}</h2>
${labels(finding).map((label) => html`<span class="label ${label}">${label}</span>`)}
<div class="sides">
<dl>${details(finding).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>
<div><div class="place">${file}:${line}${deleted ? " (deleted)" : ""}</div><pre>${rows}</pre></div>
</div>
</article>`;
}

function listSection(heading: string, items: string[], style = ""): PageContent {
  if (items.length === 0) return "";
  return html`<section class="${style}"><h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul></section>`;
}

function html(literals: TemplateStringsArray, ...values: PageContent[]): Markup {
  return { markup: String.raw({ raw: literals }, ...values.map(render)) };
}

function render(content: PageContent): string {
  if (Array.isArray(content)) return content.map(render).join("");
  if (typeof content === "object") return content.markup;
  return plainText(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
