// The loading, empty and error states that every list has.

import clsx from "clsx";
import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

export function Spinner({ className }: { className?: string }) {
  return <LoaderCircle className={clsx("motion-safe:animate-spin", className)} />;
}

const BAR_WIDTHS = ["w-3/5", "w-4/5", "w-2/5"];

/** Appears only after a moment, so that a quick answer causes no flicker. */
export function LoadingState() {
  return (
    <div role="status" className="space-y-4 starting:opacity-0 px-2 py-3 transition delay-200">
      <span className="sr-only">Loading…</span>
      {BAR_WIDTHS.map((width) => (
        <div key={width} className={clsx("h-3 rounded bg-selected", width)} />
      ))}
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center px-4 py-16 text-center">
      <span className="mb-4 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="font-medium text-base">{title}</h2>
      {children && <p className="wrap-anywhere mt-1 text-muted">{children}</p>}
      {action && <div className="mt-5">{action}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry: () => void }) {
  return (
    <div role="alert">
      <EmptyState
        icon={CircleAlert}
        title="This could not be loaded"
        action={<Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error instanceof Error ? error.message : String(error)}
      </EmptyState>
    </div>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or else its loading or error state. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return <LoadingState />;
}
