import clsx from "clsx";
import { createContext, type ReactNode, use, useEffect } from "react";

/** What the shell puts at the start of every page's header. */
export const HeaderStart = createContext<ReactNode>(null);

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Countersign`;
  }, [title]);
}

const WIDTHS = { narrow: "max-w-3xl", wide: "max-w-5xl" };

interface PageProps {
  /** The heading, and the document's title. */
  title: string;
  /** A link to the page above, shown before the title. */
  parent?: ReactNode;
  actions?: ReactNode;
  /** With `full`, the children fill the page and do their own padding and scrolling. */
  width?: keyof typeof WIDTHS | "full";
  children: ReactNode;
}

export function Page({ title, parent, actions, width = "narrow", children }: PageProps) {
  useTitle(title);
  return (
    <div className="flex h-full flex-col">
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
        {use(HeaderStart)}
        {parent && (
          <div className="flex shrink-0 gap-2 text-muted *:rounded-xs *:hover:text-ink after:text-faint after:content-['/'_/_'']">
            {parent}
          </div>
        )}
        <h1 className="min-w-0 flex-1 truncate font-medium">{title}</h1>
        {actions}
      </header>
      {width === "full" ? (
        <div className="relative flex min-h-0 flex-1 flex-col">{children}</div>
      ) : (
        <div className="relative min-h-0 flex-1 overflow-y-auto">
          <div className={clsx("mx-auto px-4 py-6 md:px-8 md:py-8", WIDTHS[width])}>{children}</div>
        </div>
      )}
    </div>
  );
}
