import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { spellOut } from "../hidden-characters";
import { Visible } from "../visible";

interface FrameProps {
  icon: LucideIcon;
  title: string;
  /** Says how much changes, since not all of it may be in view. */
  totals?: ReactNode;
  children: ReactNode;
}

/** The box around one diff. */
export function Frame({ icon: Icon, title, totals, children }: FrameProps) {
  return (
    <div className="overflow-clip rounded-md border bg-surface">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b bg-subtle px-2.5 py-1.5 text-xs">
        <h3 className="flex min-w-0 grow gap-2 font-medium">
          <Icon className="text-faint" />
          <span className="min-w-0">
            <Visible text={title} />
          </span>
        </h3>
        <div className="flex flex-wrap items-center gap-x-2 text-muted tabular-nums">{totals}</div>
      </div>
      <Scroller label={`Changes to ${spellOut(title)}`}>{children}</Scroller>
    </div>
  );
}

export function Scroller({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      aria-label={label}
      data-scroller
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="relative max-h-[min(28rem,55dvh)] overflow-auto whitespace-pre-wrap font-mono text-xs leading-5 -outline-offset-2 [font-variant-ligatures:none] [tab-size:4]"
    >
      {children}
    </section>
  );
}

/** What became of the whole thing, if it is more than altered. */
export function Fate({ before, after }: { before?: unknown; after?: unknown }) {
  if (before == null) return <span className="font-medium text-applied">New</span>;
  if (after == null) return <span className="font-medium text-failed">Deleted</span>;
  return null;
}

/** Words of ours among the source's, which must not pass for its text. */
export function Remark({ children }: { children: ReactNode }) {
  return (
    <span className="select-none whitespace-nowrap rounded-sm border border-line-strong border-dashed px-1 font-sans text-[0.6875rem] text-muted italic">
      {children}
    </span>
  );
}
