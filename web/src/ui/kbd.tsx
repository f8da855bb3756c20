import type { ReactNode } from "react";

/** A visual hint. Its control names the key with `aria-keyshortcuts`. */
export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-normal font-sans text-[0.6875rem] max-sm:hidden"
    >
      {children}
    </kbd>
  );
}
