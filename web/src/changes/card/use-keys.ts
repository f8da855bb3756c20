import { useEffect, useEffectEvent, useState } from "react";
import type { CardRef } from "./focus";

/** Nobody reads a card this fast, so a key or a click that comes sooner was not meant for it. */
const SETTLING_MS = 600;

/** Becomes true a moment after the component appears. */
export function useSettled() {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLING_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}

export function isTyping({ target }: KeyboardEvent) {
  return target instanceof Element && target.matches("input, textarea, select");
}

export function hasModifier(event: KeyboardEvent) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

type Keys = Partial<Record<"enter" | "escape" | "e" | "a", () => void>>;

/**
 * Runs `keys` while the focus is in the card. Gives whether Enter acts: only once the card itself
 * has had the focus for a moment in which no key was pressed.
 */
export function useKeys(card: CardRef, keys: Keys) {
  const [entersNow, setEntersNow] = useState(false);

  const act = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key.toLowerCase() as keyof Keys;
    if (isTyping(event) || hasModifier(event)) return;
    if (key === "enter" && event.repeat) event.preventDefault();
    if (event.repeat || !keys[key]) return;
    if (key === "enter" && (!entersNow || event.shiftKey)) return;
    event.preventDefault();
    keys[key]();
  });

  useEffect(() => {
    const root = card.current;
    if (!root) return;
    let timer: number | undefined;
    let settled = false;

    function settle(value: boolean) {
      settled = value;
      setEntersNow(value);
    }
    function startOver() {
      clearTimeout(timer);
      settle(false);
      if (document.activeElement === root) timer = window.setTimeout(settle, SETTLING_MS, true);
    }
    function onKeyDown(event: KeyboardEvent) {
      act(event);
      if (!settled) startOver();
    }

    const listening = new AbortController();
    root.addEventListener("focus", startOver, listening);
    root.addEventListener("blur", startOver, listening);
    root.addEventListener("keydown", onKeyDown, listening);
    startOver();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [card]);

  return entersNow;
}
