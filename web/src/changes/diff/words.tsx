import { diffWordsWithSpace } from "diff";
import { Visible } from "../visible";

const MAX_EDITS = 200;
/** Texts that share less than this are simply different, and emphasis would be noise. */
const LEAST_LIKENESS = 0.4;

export const SIDES = {
  removed: { sign: "−", label: "Removed", ground: "bg-failed-soft", ink: "text-failed" },
  added: { sign: "+", label: "Added", ground: "bg-applied-soft", ink: "text-applied" },
};

export type Side = keyof typeof SIDES;

const EMPHASIS = { removed: "bg-failed/25", added: "bg-applied/25" };

interface WordsProps {
  text: string;
  side: Side;
  /** The text on the other side. */
  counterpart?: string | null;
}

/** One side of a replacement, with the words that differ emphasised. */
export function Words({ text, side, counterpart }: WordsProps) {
  const runs = counterpart ? compareWords(text, side, counterpart) : undefined;
  if (!runs) return <Visible text={text} />;
  return runs.map(({ value, [side]: differs }, index) => {
    const Run = differs ? "mark" : "span";
    return (
      <Run key={index} className={differs ? `rounded-xs text-ink ${EMPHASIS[side]}` : undefined}>
        <Visible text={value} />
      </Run>
    );
  });
}

function compareWords(text: string, side: Side, counterpart: string) {
  const [before, after] = side === "removed" ? [text, counterpart] : [counterpart, text];
  const runs = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [];
  const kept = runs.filter((run) => !run.added && !run.removed);
  const shared = kept.reduce((sum, run) => sum + run.value.length, 0);
  if (shared < LEAST_LIKENESS * Math.min(before.length, after.length)) return undefined;
  return runs.filter((run) => run[side] || !(run.added || run.removed));
}

/** Says without colour which side a line, a row or a value is on. */
export function Sign({ side }: { side: Side }) {
  const { sign, label, ink } = SIDES[side];
  return (
    <span role="img" aria-label={label} className={`w-4 shrink-0 select-none text-center ${ink}`}>
      {sign}
    </span>
  );
}
