import type { Schemas } from "@/api/client";
import { CopyButton } from "@/ui/copy-button";
import { Markdown } from "../markdown/markdown";
import type { TextBlock } from "./timeline";

const CUTS: Record<Schemas["Cut"], string> = {
  "token-limit": "Cut short at the model's token limit.",
  filtered: "Cut short by the provider's content filter.",
  interrupted: "Interrupted before it was finished.",
};

export function ReplyText({ reply }: { reply: TextBlock }) {
  return (
    <div className="group relative my-2" aria-busy={reply.streaming}>
      <h2 className="sr-only">Countersign said</h2>
      <Markdown text={reply.text} streaming={reply.streaming} />
      {reply.cut && <p className="mt-2 text-muted italic">{CUTS[reply.cut]}</p>}
      {reply.final && !reply.cut && (
        <div className="absolute top-full -left-1.5 z-1 opacity-0 pointer-coarse:opacity-100 focus-within:opacity-100 group-hover:opacity-100">
          <CopyButton text={reply.text} label="Copy the answer" />
        </div>
      )}
    </div>
  );
}
