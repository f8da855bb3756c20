import { useMutation } from "@tanstack/react-query";
import { CircleStop, type LucideIcon, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/button";
import { Callout } from "@/ui/callout";
import { focusMessageBox } from "../composer/message-box";
import { byId, inOrder } from "../queries";
import type { NoteBlock } from "./timeline";

interface NoteProps {
  conversation: string;
  note: NoteBlock;
  /** Whether the run waits here for the person's choice. */
  isPause: boolean;
}

export function Note({ conversation, note, isPause }: NoteProps) {
  const resume = useMutation({
    mutationFn: (more: boolean) =>
      unwrap(api.POST("/conversations/{id}/continue", { ...byId(conversation), body: { more } })),
    onMutate: focusMessageBox,
    scope: inOrder(conversation),
  });
  const choice = (label: string, more: boolean, variant?: "primary") => (
    <Button size="sm" variant={variant} busy={resume.isPending} onClick={() => resume.mutate(more)}>
      {label}
    </Button>
  );

  if (note.kind === "stopped") return <Aside icon={CircleStop}>You stopped the run.</Aside>;
  if (note.kind === "failed") {
    return (
      <Callout
        tone={isPause ? "failed" : "neutral"}
        className="my-2"
        actions={isPause && choice("Try again", true)}
      >
        {note.reason}
      </Callout>
    );
  }
  if (!isPause) return <Aside icon={Pause}>Paused after {note.iterations} iterations.</Aside>;
  return (
    <Callout
      tone="waiting"
      className="my-2"
      actions={
        <>
          {choice("Stop here", false)}
          {choice("Continue", true, "primary")}
        </>
      }
    >
      The agent has used {note.iterations} iterations. Give it as many again, or have it answer with
      what it has.
    </Callout>
  );
}

function Aside({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <p className="flex h-7 items-center gap-2 text-muted">
      <Icon /> {children}
    </p>
  );
}
