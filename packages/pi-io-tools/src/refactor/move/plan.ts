import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { displayPath } from "pi-workbench-core/host";
import { isMoved, type Remark, type Repairs } from "../../bindings/moving.ts";
import type { QueryContext } from "../../bindings/query.ts";
import type { ChangeSet, FileChange } from "../../changes/change-set.ts";
import { Findings } from "../../diagnostics/findings.ts";
import { isAtOrUnder, type Layout, layoutOnDisk, type PathMove, pathAfter } from "../../files/layout.ts";
import { type FileName, readBytes } from "../../files/locate.ts";
import { languageOf } from "../../languages/index.ts";
import { textProblem } from "../../text/encoding.ts";
import { Snapshot } from "../../text/snapshot.ts";
import { type Modification, modificationOf } from "../modification.ts";
import { findMentions } from "./mentions.ts";
import { rehearse } from "./rehearse.ts";
import { type Repaired, repairMove } from "./repair.ts";
import { openMove } from "./request.ts";

export interface MovePlan {
  changes: ChangeSet;
  moves: PathMove[];
  movedFiles: string[];
  /** Under their old names. */
  edits: Modification[];
  blockers: Remark[];
  /** What a person or the model should look at. */
  remarks: Remark[];
  rehearsal: Findings;
}

type Namer = (real: string) => FileName;

export async function planMove(from: string, to: string, context: QueryContext): Promise<MovePlan> {
  const { source, target, project } = await openMove(from, to, context);
  const base = realpathSync.native(context.cwd);
  const name: Namer = (real) => ({ real, shown: displayPath(base, real) });
  // A link is repaired through the file that it leads to.
  const files = project.files.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
  const before = layoutOnDisk(project.root, files);
  refuseUnknownImports(
    files.filter((path) => isAtOrUnder(source.real, path)),
    name,
  );

  context.progress("Finding what refers to it…");
  const { moves, repairs, importers }: Repaired = await repairMove(
    { from: source.real, to: target.real },
    before,
    context.signal,
  );
  const taken = moves.find((move) => before.kindOf(move.to));
  if (taken) throw new Error(`${name(taken.from).shown} has to move with it, and ${name(taken.to).shown} exists.`);
  const movedFiles = files.filter((path) => isMoved(moves, path));
  const edits = editsOf(repairs, name);
  const mentions = findMentions(moves, before, repairs);

  const edited = edits.map(({ file, after }) => [pathAfter(moves, file.real), after.document.text] as const);
  const texts = new Map([...edited, ...repairs.created]);
  const atRisk = [...movedFiles, ...repairs.splices.keys(), ...importers, ...mentions.map(({ path }) => path)];
  const isBlocked = repairs.blockers.length > 0;
  const rehearsal = isBlocked ? new Findings() : await rehearse({ project, moves, before, texts, atRisk }, context);

  const creations = [...repairs.created].map(
    ([path, text]): FileChange => ({ kind: "create", file: name(path), after: new Snapshot(Buffer.from(text)) }),
  );
  const changes = {
    title: `move ${source.shown} -> ${target.shown}`,
    files: [...edits, ...moves.map((move) => changeOf(move, edits, before, name)), ...creations],
    emptied: moves.flatMap((move) => foldersUpFrom(dirname(move.from))).filter((folder) => !isAtOrUnder(folder, base)),
  };
  const remarks = [...repairs.warnings, ...mentions, ...brokenLinks(project.files, moves)];
  return { changes, moves, movedFiles, edits, blockers: repairs.blockers, remarks, rehearsal };
}

function refuseUnknownImports(moved: readonly string[], name: Namer): void {
  const stranger = moved.find((path) => languageOf(path) && !languageOf(path)?.moving);
  if (!stranger) return;
  const reason = `${name(stranger).shown} is ${languageOf(stranger)?.title}, whose imports move cannot repair`;
  throw new Error(`${reason}. Move it with bash, and edit what refers to it.`);
}

function editsOf({ splices, blockers }: Repairs, name: Namer): Modification[] {
  return [...splices].flatMap(([path, inFile]) => {
    const before = new Snapshot(readBytes(name(path)));
    const problem = textProblem(before.bytes);
    if (!problem)
      return modificationOf(
        name(path),
        before,
        inFile.toSorted((a, b) => a.from - b.from || a.to - b.to),
      );
    blockers.push({ path, offset: inFile[0]?.from ?? 0, reason: `This has to change, and its file ${problem}` });
    return [];
  });
}

function changeOf({ from, to }: PathMove, edits: readonly Modification[], layout: Layout, name: Namer): FileChange {
  const move = { kind: "move", file: name(from), to: name(to) } as const;
  if (layout.kindOf(from) === "folder") {
    const members = layout.files.filter((path) => isAtOrUnder(from, path)).map((path) => relative(from, path));
    return { ...move, members };
  }
  return { ...move, before: edits.find(({ file }) => file.real === from)?.after ?? new Snapshot(readBytes(move.file)) };
}

function brokenLinks(files: readonly string[], moves: readonly PathMove[]): Remark[] {
  const links = files.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  return links.flatMap((path) => {
    const route = readlinkSync(path);
    const holds = resolve(dirname(pathAfter(moves, path)), route) === pathAfter(moves, resolve(dirname(path), route));
    return holds ? [] : { path, offset: 0, reason: "These symbolic links no longer lead to their files" };
  });
}
