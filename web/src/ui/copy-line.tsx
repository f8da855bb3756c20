import { CopyButton } from "./copy-button";

/** Text that is there to be copied. `what` ends the button's label, as in "the link". */
export function CopyLine({ text, what }: { text: string; what: string }) {
  return (
    <div className="flex items-center justify-between gap-2 rounded-md border bg-subtle py-1 pr-1 pl-3">
      <code className="min-w-0 select-all break-all py-1 text-xs">{text}</code>
      <CopyButton text={text} label={`Copy ${what}`} />
    </div>
  );
}
