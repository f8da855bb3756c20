import type { Schemas } from "@/api/client";
import { Visible } from "../visible";
import { Remark } from "./frame";
import { SIDES, type Side, Sign, Words } from "./words";

type Row = Schemas["Row"];

/** Whether a value is overwritten, in a row that exists before and after. */
function isAltered({ before, after }: Row, at: number) {
  return Boolean(before && after && before[at] !== after[at]);
}

/** The side of a row that is wholly new or wholly deleted. */
export function onlySide({ before, after }: Row): Side | undefined {
  if (!before) return "added";
  return after ? undefined : "removed";
}

interface CellProps {
  row: Row;
  at: number;
  /** What a missing value is called. */
  nothing: string;
}

/** One value of a row: the old above the new if it is altered. */
export function Cell({ row, at, nothing }: CellProps) {
  const [before, after] = [row.before?.[at], row.after?.[at]];
  const blank = (value?: string | null) => <Remark>{value === "" ? "empty" : nothing}</Remark>;

  if (!isAltered(row, at)) {
    const value = after ?? before;
    return (
      <div className={onlySide(row) ? undefined : "text-muted"}>
        {value ? <Visible text={markBreaks(value)} /> : blank(value)}
      </div>
    );
  }

  const version = (side: Side, value?: string | null, other?: string | null) => (
    <div data-value={side} className={`flex rounded-sm pr-1.5 ${SIDES[side].ground}`}>
      <Sign side={side} />
      <span className="min-w-0">
        {value ? (
          <Words text={markBreaks(value)} side={side} counterpart={other && markBreaks(other)} />
        ) : (
          blank(value)
        )}
      </span>
    </div>
  );
  return (
    <div className="space-y-0.5">
      {version("removed", before, after)}
      {version("added", after, before)}
    </div>
  );
}

/** A line break at the end of a value would otherwise not show. */
function markBreaks(value: string) {
  return value.replaceAll("\n", "↵\n");
}
