import highlighter from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import { plainText } from "pi-workbench-core/host/text";

/** Text that is already HTML. Only this file makes it, so nothing reaches a page unescaped by oversight. */
export interface Markup {
  markup: string;
}

export type PageContent = string | number | Markup | PageContent[];

// An image would be fetched as the page opens.
const markdown = new MarkdownIt({
  html: false,
  breaks: true,
  highlight: (code, language) => highlighted(code, language).markup,
}).disable("image");

export function html(literals: TemplateStringsArray, ...values: PageContent[]): Markup {
  return { markup: String.raw({ raw: literals }, ...values.map(render)) };
}

export function fromMarkdown(text: string): Markup {
  return { markup: markdown.render(plainText(text)) };
}

/** `language` is a name or a file's extension. Code in one that is not known stays plain. */
export function highlighted(code: string, language: string): Markup {
  if (!highlighter.getLanguage(language)) return html`${code}`;
  return { markup: highlighter.highlight(plainText(code), { language, ignoreIllegals: true }).value };
}

function render(content: PageContent): string {
  if (Array.isArray(content)) return content.map(render).join("");
  if (typeof content === "object") return content.markup;
  return plainText(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
