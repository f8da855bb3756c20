import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { TONES, type Tone } from "./badge";

const ICONS = {
  neutral: Info,
  accent: Info,
  waiting: TriangleAlert,
  applied: CircleCheck,
  failed: CircleAlert,
};

interface CalloutProps extends ComponentProps<"div"> {
  tone?: Tone;
  actions?: ReactNode;
}

/** A message in the flow of a page. */
export function Callout({ tone = "neutral", actions, className, children, ...rest }: CalloutProps) {
  const Icon = ICONS[tone];
  return (
    <div
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3 py-2 text-sm",
        TONES[tone],
        className,
      )}
      {...rest}
    >
      <div className="flex min-w-0 grow basis-60 gap-2">
        <Icon className="mt-0.5" />
        <div className="wrap-anywhere min-w-0">{children}</div>
      </div>
      {actions && <div className="flex gap-2 text-ink">{actions}</div>}
    </div>
  );
}
