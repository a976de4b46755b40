import { Scanner } from "./scanner.ts";

/** Words after which a slash opens a regular expression. After any other word it divides. */
const KEYWORD = /^(?:print|printf|return|exit|else|do|in|case)$/;
const CONDITION = /^(?:if|while|for)$/;
/** Tokens after which the awks disagree on what a slash means. */
const AMBIGUOUS = /^(?:\+\+|--|length|getline)$/;

const BLANK = /(?:[ \t\r]|\\\n|#[^\n]*)+/y;
const LONG_TOKEN = /"(?:\\[\s\S]|[^"\\\n])*"|[A-Za-z_]\w*|\d+\.?\d*|\|\||&&|>>|>=|\+\+|--/y;
const VALUE_END = /^(?:["\w\]]|\+\+|--)/;

/** The tokens of an awk program. A line end that closes a statement becomes `;`. Undefined when they are not certain. */
export function tokenize(text: string): string[] | undefined {
  const source = new Scanner(text);
  const seen = new TokenList();
  while (!source.done) {
    if (source.take(BLANK)) continue;
    const token = readToken(source, seen);
    if (token === undefined) return undefined;
    seen.add(token);
  }
  return seen.tokens;
}

function readToken(source: Scanner, { previous, endsInValue }: TokenList): string | undefined {
  const token = source.take(LONG_TOKEN) ?? source.next();
  if (token === '"') return undefined;
  if (token !== "/") return token;
  if (AMBIGUOUS.test(previous)) return undefined;
  if (endsInValue) return token;
  return source.skipTo("/", "regex") ? "regex" : undefined;
}

/** The tokens so far, and whether they end in a value, which decides what a slash or a line end means. */
class TokenList {
  readonly tokens: string[] = [];
  endsInValue = false;
  /** For each open parenthesis, whether it holds a condition, which is no value. */
  readonly #isCondition: boolean[] = [];

  get previous(): string {
    return this.tokens.at(-1) ?? "";
  }

  add(token: string): void {
    if (token === "\n") {
      if (this.endsInValue || this.previous === "print") this.tokens.push(";");
      this.endsInValue = false;
      return;
    }
    if (token === "(") this.#isCondition.push(CONDITION.test(this.previous));
    this.endsInValue = token === ")" ? !this.#isCondition.pop() : VALUE_END.test(token) && !KEYWORD.test(token);
    this.tokens.push(token);
  }
}
