import { readFileSync } from "node:fs";
import { type LanguageClient, type Place, serverText } from "../lsp/client.ts";
import { FOREIGN_ROOT } from "../lsp/uri.ts";
import type { Bindings } from "./bindings.ts";
import type { Source, Token } from "./sources.ts";

/** A server's answer, sorted by what we know of each place. */
export interface Answer {
  tokens: Token[];
  /** Places that hold the name in files that were not surveyed. */
  outside: Place[];
  /** Places that hold another name, such as an alias. */
  others: Place[];
}

const IN_FLIGHT = 32;

const keyOf = ({ path, line, character }: Place): string => `${path}:${line}:${character}`;

export function isEmpty({ tokens, outside, others }: Answer): boolean {
  return tokens.length + outside.length + others.length === 0;
}

/** Asks a server about the tokens of one name, and maps its answers back to them. */
export class Resolver {
  readonly bindings: Bindings;
  readonly client: LanguageClient;
  readonly name: string;
  readonly tokens: Token[];
  /** Every source file in the server's language, whether or not it holds the name. */
  readonly projectFiles: readonly string[];
  readonly signal: AbortSignal | undefined;
  readonly #byPlace: Map<string, Token>;
  readonly #definitions = new Map<Token, Promise<Answer>>();
  readonly #references = new Map<Token, Promise<Answer>>();
  readonly #overrides = new Map<Token, Promise<Answer>>();
  readonly #placed = new Set<Token>();
  readonly #paths: string[];
  #built: Promise<void> | undefined;
  readonly #lines = new Map<string, string[]>();

  /** Opens every source: a server silently leaves out files that no project of its own holds. */
  constructor(
    { bindings, client, projectFiles, signal }: Pick<Resolver, "bindings" | "client" | "projectFiles" | "signal">,
    name: string,
    sources: readonly Source[],
  ) {
    this.bindings = bindings;
    this.client = client;
    this.name = name;
    this.projectFiles = projectFiles;
    this.signal = signal;
    this.tokens = sources.flatMap(({ tokens }) => tokens);
    this.#byPlace = new Map(
      this.tokens.flatMap((token) => [token.place, token.spelt].map((place) => [keyOf(place), token])),
    );
    this.#paths = sources.map(({ real }) => real);
    for (const { real, view } of sources) client.show(real, view);
  }

  definitions(token: Token): Promise<Answer> {
    return this.#ask(this.#definitions, token, async () => {
      // A guess has no references.
      const isGuess = this.bindings.guessesDefinitions && isEmpty(await this.references(token));
      return isGuess ? [] : this.client.definitions(token.place, this.signal);
    });
  }

  overrides(token: Token): Promise<Answer> {
    return this.#ask(this.#overrides, token, () => this.client.overrides(token.place, this.signal));
  }

  references(token: Token): Promise<Answer> {
    return this.#ask(this.#references, token, () => this.client.references(token.place, this.signal));
  }

  /** The definitions of many tokens, asked a few at a time. */
  async allDefinitions(tokens: readonly Token[]): Promise<Map<Token, Answer>> {
    const answers = new Map<Token, Answer>();
    for (let start = 0; start < tokens.length; start += IN_FLIGHT) {
      const batch = tokens.slice(start, start + IN_FLIGHT);
      for (const [token, answer] of await Promise.all(
        batch.map(async (one) => [one, await this.definitions(one)] as const),
      ))
        answers.set(token, answer);
    }
    return answers;
  }

  /** Whether the server has had anything to say about a token so far. */
  hasPlaced(token: Token): boolean {
    return this.#placed.has(token);
  }

  /** The files that answers have led to, apart from those places that are tokens. */
  get visited(): string[] {
    return [...this.#lines.keys()];
  }

  /** A file as the server sees it. Empty if it cannot be read. */
  textOf(path: string): string {
    try {
      return this.client.shownText(path) ?? serverText(readFileSync(path, "utf8"));
    } catch {
      return "";
    }
  }

  #ask(memory: Map<Token, Promise<Answer>>, token: Token, request: () => Promise<Place[]>): Promise<Answer> {
    this.#built ??= this.client.build(this.#paths, this.signal);
    const ask = async (): Promise<Answer> => {
      await this.#built;
      const places = await request();
      if (places.length > 0) this.#placed.add(token);
      return this.#sort(places);
    };
    const answer = memory.get(token) ?? ask();
    memory.set(token, answer);
    return answer;
  }

  #sort(places: readonly Place[]): Answer {
    const answer: Answer = { tokens: [], outside: [], others: [] };
    for (const place of places) {
      if (place.path.startsWith(FOREIGN_ROOT)) {
        answer.outside.push(place);
        continue;
      }
      if (place.isWholeFile) {
        answer.others.push(place);
        continue;
      }
      // The place of a quoted name may start at its quote.
      const token =
        this.#byPlace.get(keyOf(place)) ?? this.#byPlace.get(keyOf({ ...place, character: place.character + 1 }));
      if (token) answer.tokens.push(token);
      else answer[this.#wordAt(place) === this.name ? "outside" : "others"].push(place);
    }
    return answer;
  }

  #wordAt({ path, line, character }: Place): string | undefined {
    const lines = this.#lines.get(path) ?? this.textOf(path).split("\n");
    this.#lines.set(path, lines);
    return /^["'`]?(#?[\p{ID_Continue}$]+)/u.exec(
      lines[line]?.slice(character, character + this.name.length + 3) ?? "",
    )?.[1];
  }
}
