import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { CopyButton } from "@/ui/copy-button";

/** Colouring more than this would freeze the page for a moment. */
const MAX_HIGHLIGHTED_CHARS = 50_000;

interface CodeBlockProps {
  title: string;
  code: string;
  language?: string;
  /** Wraps its lines, and scrolls past a modest height. */
  compact?: boolean;
}

export function CodeBlock({ title, code, language, compact }: CodeBlockProps) {
  return (
    <div className="rounded-lg border bg-subtle">
      <div className="flex items-center justify-between pt-0.5 pr-0.5 pl-3 text-muted text-xs">
        {title}
        <CopyButton text={code} label="Copy" />
      </div>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className={clsx(
          "overflow-auto rounded-b-lg px-3 pb-3 leading-5",
          compact ? "wrap-anywhere max-h-72 whitespace-pre-wrap text-xs" : "text-sm",
        )}
      >
        <code>{useHighlighted(code, language)}</code>
      </pre>
    </div>
  );
}

/** The plain code at first, and the coloured code once the highlighter has loaded. */
function useHighlighted(code: string, language: string | undefined) {
  const [coloured, setColoured] = useState<{ code: string; nodes: ReactNode }>();

  useEffect(() => {
    if (!language || code.length > MAX_HIGHLIGHTED_CHARS) return;
    import("./highlight").then(
      ({ highlight }) => setColoured({ code, nodes: highlight(code, language) }),
      // Without the highlighter, the code stays plain.
      () => {},
    );
  }, [code, language]);

  return coloured?.code === code ? coloured.nodes : code;
}
