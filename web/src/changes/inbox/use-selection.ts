import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useState } from "react";
import { hasModifier, isTyping } from "../card/use-keys";
import type { Standing } from "../queries";
import { rowId } from "./list";

const STEPS: Record<string, number> = { j: 1, k: -1 };
const STEPS_IN_LIST: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Where the list and the card are side by side. */
const isWide = () => matchMedia("(width >= 64rem)").matches;

/**
 * Which change the inbox shows. It is in the address, and only the viewer moves it: a change that
 * arrives, or that somebody else decides, never replaces the card that is being read.
 */
export function useSelection(waiting: Standing[], rows: Standing[]) {
  const { change: selected } = useSearch({ from: "/app/inbox" });
  const navigate = useNavigate();
  const [focusesCard, setFocusesCard] = useState(waiting.length > 0);

  function select(change: string, focusCard = true) {
    setFocusesCard(focusCard);
    void navigate({ to: "/inbox", search: { change }, replace: true });
    document.getElementById(rowId(change))?.scrollIntoView({ block: "nearest" });
  }

  const first = waiting[0]?.id;
  useEffect(() => {
    if (selected || !first || !isWide()) return;
    void navigate({ to: "/inbox", search: { change: first }, replace: true });
  }, [selected, first, navigate]);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    if (isTyping(event) || hasModifier(event)) return;
    if (target.closest("form, [role=dialog], [role=menu]")) return;
    const row = rows.find(({ id }) => rowId(id) === target.id);
    const step = STEPS[event.key] ?? (row && STEPS_IN_LIST[event.key]);
    if (!step) return;
    event.preventDefault();

    const next = rows[rows.findIndex(({ id }) => id === (row?.id ?? selected)) + step];
    if (!next) return;
    const staysInList = event.key in STEPS_IN_LIST;
    if (staysInList) document.getElementById(rowId(next.id))?.focus();
    if (!staysInList || isWide()) select(next.id, !staysInList);
  });

  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("keydown", (event) => onKeyDown(event), listening);
    return () => listening.abort();
  }, []);

  return { selected, select, focusesCard, setFocusesCard };
}
