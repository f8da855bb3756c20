// Keys act on the card that has the focus, and on no other.

import { type RefObject, useEffect, useRef } from "react";
import { focusMessageBox } from "@/chat/composer/message-box";

export type CardRef = RefObject<HTMLElement | null>;

/** As it is after the element that had the focus has gone. */
const isFocusLost = () => document.activeElement === document.body;

function focusCard(card: HTMLElement | null) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

/**
 * A card takes the focus when it is asked to, or when a waiting one finds it lost. So it never
 * takes it from the message box, where the next Enter is meant for the box.
 */
export function useTakeFocus(card: CardRef, asked: boolean, pending: boolean) {
  useEffect(() => {
    if (asked) focusCard(card.current);
  }, [card, asked]);
  useEffect(() => {
    if (pending && isFocusLost()) focusCard(card.current);
  }, [card, pending]);
}

/** In chat, a decided card passes the focus to the next that waits, or else to the message box. */
export function usePassFocus(card: CardRef, inChat: boolean, pending: boolean) {
  const wasPending = useRef(pending);
  useEffect(() => {
    const decided = wasPending.current && !pending;
    wasPending.current = pending;
    if (!inChat || !decided) return;
    if (document.activeElement !== card.current && !isFocusLost()) return;
    const next = document.querySelector<HTMLElement>("[data-pending-change]");
    if (next) focusCard(next);
    else focusMessageBox();
  }, [card, inChat, pending]);
}
