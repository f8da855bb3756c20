import type { ReactNode } from "react";
import { Logo } from "@/ui/logo";
import { useTitle } from "@/ui/page";

interface DoorProps {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}

/** The frame of every page that is shown before there is a session. */
export function Door({ title, description, children }: DoorProps) {
  useTitle("Sign in");
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-surface p-8 shadow-card">
        <Logo className="size-9" />
        <div className="wrap-anywhere space-y-1">
          <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

export function Or() {
  return (
    <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
      or
    </p>
  );
}
