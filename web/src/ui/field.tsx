import { Field as Base } from "@base-ui/react/field";
import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

// Phones zoom in on a control whose text is under 16 pixels.
const CONTROL =
  "w-full rounded-md border border-line-strong bg-surface px-2.5 -outline-offset-1 disabled:opacity-50 data-invalid:border-failed pointer-coarse:text-[1rem]";

interface FieldProps {
  label: ReactNode;
  description?: ReactNode;
  error?: ReactNode;
  className?: string;
  /** An `Input`, a `Textarea` or a `Select`. */
  children: ReactNode;
}

export function Field({ label, description, error, className, children }: FieldProps) {
  return (
    <Base.Root invalid={Boolean(error)} className={clsx("flex flex-col gap-1.5", className)}>
      <Base.Label className="self-start font-medium">{label}</Base.Label>
      {children}
      {description && (
        <Base.Description className="text-muted text-xs">{description}</Base.Description>
      )}
      <Base.Error match={Boolean(error)} role="alert" className="text-failed text-xs">
        {error}
      </Base.Error>
    </Base.Root>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <Base.Control className={clsx(CONTROL, "h-8", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return (
    <Base.Control
      id={rest.id}
      render={<textarea className={clsx(CONTROL, "py-1.5", className)} {...rest} />}
    />
  );
}

/** The browser's own, which is the best on phones. Its children are `option` elements. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <div className={clsx("relative", className)}>
      <Base.Control
        id={rest.id}
        render={<select className={clsx(CONTROL, "h-8 appearance-none pr-8")} {...rest} />}
      />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" />
    </div>
  );
}
