import { hash } from "node:crypto";
import type { Block, Format } from "./format.ts";
import type { Wire } from "./script.ts";

export type Ruling = Pick<Wire, "blocks" | "tokens" | "cachedBlocks" | "writtenBlocks" | "reasoning"> & {
  /** Call when the answer begins. Until then, other requests cannot read what this one writes. */
  fillCache(): void;
  sign(position: number): string;
};

// Anthropic finds an entry only this many blocks back from a breakpoint.
const LOOK_BACK = 20;

/** What one server remembers between requests. */
export class ProviderRules {
  readonly #cache = new Set<string>();
  /** For each signature: the request that it answered, and the place of its block in the next one. */
  readonly #signed = new Map<string, { count: number; digest: string; place: number }>();

  /** Requests share a cache and reasoning only within one model, and the cache only under one `cacheKey`. */
  apply(format: Format, parsed: Block[], model: string, cacheKey = ""): Ruling {
    const blocks = parsed.map(({ value }) => JSON.stringify(value));
    // `digests[n]` stands for the first n blocks.
    const digests = [model];
    for (const block of blocks) digests.push(hash("sha1", digests.at(-1) + block));

    const isAutomatic = format.cache === "automatic";
    const ends = parsed.flatMap(({ breakpoint }, index) => (isAutomatic || breakpoint ? [index + 1] : []));
    const isReadable = (digest: string, count: number): boolean =>
      this.#cache.has(cacheKey + digest) && ends.some((end) => count <= end && end - count < LOOK_BACK);
    const cachedBlocks = Math.max(0, digests.findLastIndex(isReadable));
    const writtenBlocks = isAutomatic ? cachedBlocks : (ends.at(-1) ?? 0);
    const tokensIn = (from: number, to?: number): number => Math.round(blocks.slice(from, to).join("").length / 4);

    const isUnbound = ({ signature }: Block, place: number): boolean => {
      if (signature === undefined) return false;
      const origin = this.#signed.get(signature);
      return origin?.place !== place || digests[origin.count] !== origin.digest;
    };
    const firstUnbound = format.bindsReasoning ? parsed.findIndex(isUnbound) : -1;
    const dropped = firstUnbound === -1 ? [] : signaturesIn(parsed.slice(firstUnbound));
    const issued: string[] = [];

    return {
      blocks,
      cachedBlocks,
      writtenBlocks,
      tokens: {
        read: tokensIn(0, cachedBlocks),
        written: tokensIn(cachedBlocks, writtenBlocks),
        plain: tokensIn(writtenBlocks),
      },
      reasoning: { replayed: signaturesIn(parsed), dropped, issued },
      fillCache: () => {
        for (const end of ends) this.#cache.add(cacheKey + digests[end]);
      },
      sign: (position) => {
        // Pi sends Google only signatures that are valid base64.
        const signature = btoa(`signature ${this.#signed.size}`);
        const count = blocks.length;
        this.#signed.set(signature, { count, digest: digests[count] ?? "", place: count + position });
        issued.push(signature);
        return signature;
      },
    };
  }
}

function signaturesIn(blocks: Block[]): string[] {
  return blocks.flatMap(({ signature }) => signature ?? []);
}
