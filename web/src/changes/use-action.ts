import { useMutation } from "@tanstack/react-query";
import { unwrap } from "@/api/client";
import { type Change, refreshChanges, remember } from "./queries";

type Request = () => Parameters<typeof unwrap<Change>>[0];

/**
 * Sends a request about a change. Whatever comes of it, the changes on the page are loaded again:
 * a refusal usually means that somebody else was quicker.
 */
export function useAction(onDone?: (change: Change) => void) {
  return useMutation({
    mutationFn: (request: Request) => unwrap(request()),
    onSuccess(change) {
      remember(change);
      onDone?.(change);
    },
    onSettled: refreshChanges,
    meta: { showsError: true },
  });
}

export type Action = ReturnType<typeof useAction>;
