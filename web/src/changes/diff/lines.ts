// Compares two documents line by line.

import { diffArrays } from "diff";

/** Past this many moved lines, finding the shortest diff would freeze the page. */
const MAX_EDITS = 2_000;
const CONTEXT = 3;
/** A fold is a line itself, so it must hide a few to be worth a click. */
const SHORTEST_FOLD = 4;

export interface Line {
  kind: "same" | "removed" | "added";
  /** With its line break, if it has one. */
  text: string;
  /** Its numbers, in the documents that have it. */
  before?: number;
  after?: number;
  /** The line that it replaces, or that replaces it. */
  counterpart?: string;
}

export interface Fold {
  kind: "fold";
  /** The position of its first line among all the lines. */
  start: number;
  length: number;
}

export function compareLines(before: string, after: string): Line[] {
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const lines: Line[] = [];
  let [oldAt, freshAt] = [0, 0];

  function replaceUpTo(oldEnd: number, freshEnd: number) {
    const [removed, added] = [old.slice(oldAt, oldEnd), fresh.slice(freshAt, freshEnd)];
    for (const [index, text] of removed.entries()) {
      lines.push({ kind: "removed", text, before: ++oldAt, counterpart: added[index] });
    }
    for (const [index, text] of added.entries()) {
      lines.push({ kind: "added", text, after: ++freshAt, counterpart: removed[index] });
    }
  }

  for (const [inOld, inFresh] of keptLines(old, fresh)) {
    replaceUpTo(inOld.at, inFresh.at);
    lines.push({ kind: "same", text: inOld.text, before: ++oldAt, after: ++freshAt });
  }
  replaceUpTo(old.length, fresh.length);
  return lines;
}

function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/**
 * The lines that stay, with their position on each side. Those that only one side has are left out
 * of the search, which makes a complete rewrite as quick to compare as a small edit.
 */
function* keptLines(old: string[], fresh: string[]) {
  const [left, right] = [sharedWith(fresh, old), sharedWith(old, fresh)];
  const texts = (lines: typeof left) => lines.map((line) => line.text);
  const runs = diffArrays(texts(left), texts(right), { maxEditLength: MAX_EDITS }) ?? [];
  const [lefts, rights] = [left.values(), right.values()];
  for (const { added, removed, count } of runs) {
    for (let step = 0; step < count; step++) {
      const inOld = added ? undefined : lefts.next().value;
      const inFresh = removed ? undefined : rights.next().value;
      if (inOld && inFresh) yield [inOld, inFresh] as const;
    }
  }
}

function sharedWith(other: string[], lines: string[]) {
  const known = new Set(other);
  return lines.map((text, at) => ({ text, at })).filter((line) => known.has(line.text));
}

/** Hides the unchanged lines far from any change, except in the folds that start at `opened`. */
export function fold(lines: Line[], opened: number[]): (Line | Fold)[] {
  const parts: (Line | Fold)[][] = [];
  let shownUpTo = 0;
  for (const [first, end] of unchangedStretches(lines)) {
    const start = first === 0 ? 0 : first + CONTEXT;
    const length = (end === lines.length ? end : end - CONTEXT) - start;
    if (length < SHORTEST_FOLD || opened.includes(start)) continue;
    parts.push(lines.slice(shownUpTo, start), [{ kind: "fold", start, length }]);
    shownUpTo = start + length;
  }
  return [...parts, lines.slice(shownUpTo)].flat();
}

function* unchangedStretches(lines: Line[]) {
  let first = 0;
  for (let at = 0; at <= lines.length; at++) {
    if (lines[at]?.kind === "same") continue;
    if (at > first) yield [first, at] as const;
    first = at + 1;
  }
}
