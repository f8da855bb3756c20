import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/ui/button";
import { Confirm } from "@/ui/dialog";

interface ConfirmButtonProps {
  /** The words on both buttons, such as "Revoke". */
  action: string;
  /** What it acts on. It follows the action in the question. */
  subject: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
}

/** A quiet button for something that cannot be taken back. */
export function ConfirmButton({ action, subject, consequence, onConfirm }: ConfirmButtonProps) {
  const [open, setOpen] = useState(false);
  const act = useMutation({ mutationFn: onConfirm, onSettled: () => setOpen(false) });
  return (
    <>
      <Button variant="ghost" aria-label={`${action} ${subject}`} onClick={() => setOpen(true)}>
        {action}
      </Button>
      <Confirm
        open={open}
        onClose={() => setOpen(false)}
        title={`${action} ${subject}?`}
        description={consequence}
        action={action}
        danger
        busy={act.isPending}
        onConfirm={() => act.mutate()}
      />
    </>
  );
}
