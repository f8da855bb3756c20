import type { ReactNode } from "react";

/** Short facts about a row, each in its own element, so that they wrap as wholes. */
export function Facts({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap gap-x-4">{children}</div>;
}
