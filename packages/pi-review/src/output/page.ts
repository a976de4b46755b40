import { countOf } from "pi-workbench-core/host/text";
import { type Finding, isStanding, standing } from "../findings/finding.ts";
import type { ReviewReport } from "../findings/report.ts";
import { editedFiles, editsSentence } from "./edits.ts";
import { html, type PageContent } from "./html.ts";
import { card } from "./page-card.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { coverageSentence, groupOf, headline, pastCeilingSentence, present, stateOf } from "./summary.ts";

/** One page that needs no other file, runs no script and makes no request. */
export function reportPage(report: ReviewReport): string {
  const { problems, edits, staticEvidence, coverage, createdAt } = report;
  const statics = staticEvidence?.findings.map(
    ({ file, line, kind, message }) => `${file}${line ? `:${line}` : ""} ${kind}: ${message}`,
  );
  const editedSections = Object.entries(edits ? editedFiles(edits, String) : {}).map(([heading, files]) =>
    listSection(heading, files),
  );
  const skipped = coverage.skipped.map(({ path, reason }) => `${path} (${reason})`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${headline(report)}</title>
<style>${{ markup: PAGE_STYLE }}</style>
</head>
<body>
<header>
${sourceLine(report)}
<h1>${headline(report)}</h1>
<p>${present([coverageSentence(report), report.memory, pastCeilingSentence(report)]).join(" ")} ${createdAt.slice(0, 16).replace("T", " ")} UTC.</p>
</header>
<main>
${listSection("Incomplete, so there may be more to find", problems, "alert")}
${index(standing(report))}
${listSection("Edits", edits ? [editsSentence(edits)] : [])}
${editedSections}
${standing(report).map(card)}
${listSection(`Static evidence from ${staticEvidence?.source}, which no reviewer has judged`, [...(staticEvidence?.degraded ?? []), ...(statics ?? [])])}
${folded(report.findings.filter((finding) => !isStanding(finding)))}
${listSection("Files in scope", coverage.files)}
${listSection("Skipped", skipped)}
</main>
</body>
</html>
`.markup;
}

function sourceLine({ source }: ReviewReport): PageContent {
  if (!source) return "";
  const { repository, branch, commit, hasUncommittedWork } = source;
  const at = commit ? html` · <code title="${commit}">${commit.slice(0, 12)}</code>` : "";
  return html`<p><strong>${repository}</strong>${branch ? ` · ${branch}` : ""}${at}${hasUncommittedWork ? " with uncommitted work" : ""}</p>`;
}

function index(findings: Finding[]): PageContent {
  if (findings.length === 0) return "";
  const rows = findings.map((finding) => {
    const { id, severity, title, file, line } = finding;
    return html`<li><span class="label ${severity}">${severity}</span><a href="#${id}">${id} ${title}</a><span class="state">${stateOf(finding)}</span><span class="place">${file}:${line}</span></li>`;
  });
  return html`<nav aria-label="Findings"><ol>${rows}</ol></nav>`;
}

function folded(findings: Finding[]): PageContent {
  return [...Map.groupBy(findings, groupOf)].map(([group, members]) => {
    const summary = countOf(members.length, `${group.toLowerCase()} finding`);
    return html`<details><summary>${summary}</summary>${members.map(card)}</details>`;
  });
}

function listSection(heading: string, items: string[], style = ""): PageContent {
  if (items.length === 0) return "";
  return html`<section class="${style}"><h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul></section>`;
}
