import type { Account } from "../../bindings/account.ts";
import type { Project } from "../../bindings/project.ts";
import type { Query } from "../../bindings/query.ts";
import { opaqueFor } from "../../bindings/references.ts";
import type { OpaqueFile, Token } from "../../bindings/sources.ts";
import { isText } from "../../bindings/token.ts";
import { type Settlement, type Side, settle } from "./by-hand.ts";
import { isHistory } from "./docs.ts";

export interface Options extends Partial<Record<Side, string[] | undefined>> {
  strings?: boolean | undefined;
  comments?: boolean | undefined;
  docs?: boolean | undefined;
}

/** The options that rename mentions. */
export type MentionKind = "strings" | "comments" | "docs";

/** What a rename does with each token of the name. */
export interface Choice {
  renamed: Set<Token>;
  byHand: Settlement;
  /** What still has to be settled, each with its reason. */
  unresolved: Map<Token, string>;
  opaque: OpaqueFile[];
  /** Mentions that keep the old name. */
  left: Record<MentionKind, Token[]>;
}

interface Findings {
  query: Query;
  project: Project;
  account: Account;
  seed: Token;
  inDocs: Token[];
}

/** Takes the proven tokens, the mentions that were asked for, and what was settled by hand. */
export function chooseTokens(
  { query, project, account, seed, inDocs }: Findings,
  options: Options,
  cwd: string,
): Choice {
  const { relation, others } = account;
  const { members } = relation;
  // What a local name's strings and comments refer to can only be in its own file.
  const isInScope = ({ source }: Token): boolean =>
    relation.isLocal ? source === seed.source : project.chosen.has(source.real);
  const texts = query.resolver.tokens.filter((token) => isText(token) && !members.has(token) && isInScope(token));
  const mentions = {
    strings: texts.filter(({ role }) => role === "string"),
    comments: texts.filter(({ role }) => role === "comment"),
    docs: inDocs,
  };
  const asked = [
    ...(options.strings ? mentions.strings : []),
    ...(options.comments ? mentions.comments : []),
    ...(options.docs ? inDocs.filter((token) => !isHistory(token)) : []),
  ];

  const doubts = new Map(account.unresolved);
  for (const token of members) if (token.convention) doubts.set(token, token.convention);
  const opaque = opaqueFor(query, account);
  const inOpaque = opaque.flatMap(({ mentions, isEditable }) => (isEditable ? (mentions?.tokens ?? []) : []));
  const byHand = settle(
    options,
    {
      doubtful: [...doubts.keys(), ...inOpaque],
      mentions: [...texts, ...inDocs],
      unreadable: opaque.filter(({ isEditable }) => !isEditable).map(({ real }) => real),
      members,
      others,
    },
    query.resolver.name,
    cwd,
  );

  const renamed = new Set([...members, ...asked.filter((token) => !byHand.exclude.has(token)), ...byHand.include]);
  const isSettled = (token: Token): boolean =>
    byHand.include.has(token) || (!members.has(token) && (byHand.exclude.has(token) || renamed.has(token)));
  const isLeft = (token: Token): boolean => !renamed.has(token) && !byHand.exclude.has(token);
  return {
    renamed,
    byHand,
    unresolved: new Map([...doubts].filter(([token]) => !isSettled(token))),
    opaque: opaque.flatMap((file) => {
      const tokens = file.mentions?.tokens.filter((token) => !isSettled(token));
      if (byHand.dismissedFiles.has(file.real) || (file.isEditable && tokens?.length === 0)) return [];
      return { ...file, mentions: file.mentions && { ...file.mentions, tokens: tokens ?? [] } };
    }),
    left: {
      strings: mentions.strings.filter(isLeft),
      comments: mentions.comments.filter(isLeft),
      docs: inDocs.filter(isLeft),
    },
  };
}
