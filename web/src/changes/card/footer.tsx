import type { ReactNode } from "react";

/** The card's last row. It stays in view while a long card scrolls. */
export function Footer({ aside, children }: { aside?: ReactNode; children: ReactNode }) {
  return (
    <>
      {/* The margins cancel out, but keep the row from riding up over what it decides on. */}
      <div className="-mb-64" />
      <footer className="bottom-0 mt-64 flex flex-wrap items-center gap-2 rounded-b-lg border-t bg-subtle px-4 py-2.5 sm:sticky">
        {children}
        {aside && <div className="ml-auto text-muted text-xs">{aside}</div>}
      </footer>
    </>
  );
}
