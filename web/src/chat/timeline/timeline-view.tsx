import { ArrowDown } from "lucide-react";
import { memo, type Ref, useImperativeHandle } from "react";
import { Button, IconButton } from "@/ui/button";
import { Activity } from "./activity";
import { Message } from "./message";
import { Note } from "./note";
import { ReplyText } from "./reply-text";
import { Step } from "./step";
import { awaitsDecision, type Block, type Timeline } from "./timeline";
import { useEarlier } from "./use-earlier";
import { useFollowBottom } from "./use-follow-bottom";

export interface TimelineHandle {
  toBottom: () => void;
}

interface TimelineViewProps {
  conversation: string;
  timeline: Timeline;
  ref: Ref<TimelineHandle>;
}

export function TimelineView({ conversation, timeline, ref }: TimelineViewProps) {
  const { scroller, content, away, toBottom } = useFollowBottom();
  const { hidden, button, showEarlier } = useEarlier(timeline.blocks, scroller);
  useImperativeHandle(ref, () => ({ toBottom }), [toBottom]);

  return (
    <div className="relative min-h-0 flex-1">
      <section
        ref={scroller}
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="relative h-full overflow-y-auto -outline-offset-2 md:[scrollbar-gutter:stable_both-edges]"
      >
        <div ref={content} className="mx-auto flex max-w-3xl flex-col px-4 pt-2 pb-4 md:px-8">
          {hidden > 0 && (
            <Button ref={button} variant="ghost" size="sm" onClick={showEarlier}>
              Show earlier messages
            </Button>
          )}
          {timeline.blocks.slice(hidden).map((block) => (
            <BlockView
              key={block.key}
              conversation={conversation}
              block={block}
              isPause={block.key === timeline.pause}
            />
          ))}
          <Activity timeline={timeline} />
        </div>
      </section>
      {/* It would cover a waiting card's buttons. */}
      {away && !timeline.blocks.some(awaitsDecision) && (
        <div className="pointer-events-none absolute inset-x-4 bottom-0 flex justify-center bg-linear-to-t from-surface pb-3">
          <IconButton
            variant="secondary"
            icon={ArrowDown}
            label="Jump to the latest"
            onClick={toBottom}
            className="pointer-events-auto"
          />
        </div>
      )}
    </div>
  );
}

interface BlockViewProps {
  conversation: string;
  block: Block;
  isPause: boolean;
}

const BlockView = memo(({ conversation, block, isPause }: BlockViewProps) => {
  switch (block.kind) {
    case "message":
      return <Message message={block} />;
    case "text":
      return <ReplyText reply={block} />;
    case "step":
      return <Step step={block} />;
    default:
      return <Note conversation={conversation} note={block} isPause={isPause} />;
  }
});
