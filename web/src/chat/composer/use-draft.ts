import { useRef, useState } from "react";
import type { Schemas } from "@/api/client";

export interface Draft {
  text: string;
  attachments: Schemas["Attachment"][];
}

const BLANK: Draft = { text: "", attachments: [] };

function load(key: string): Draft {
  const saved = sessionStorage.getItem(key);
  return saved ? JSON.parse(saved) : BLANK;
}

function save(key: string, draft: Draft) {
  sessionStorage.removeItem(key);
  try {
    if (!isBlank(draft)) sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // A draft past the browser's quota lasts only as long as the page.
  }
}

export function isBlank(draft: Draft) {
  return !draft.text.trim() && draft.attachments.length === 0;
}

/** What is left once `sent` has gone: whatever was added while it was on its way. */
export function without(draft: Draft, sent: Draft): Draft {
  const isSent = (id: string) => sent.attachments.some((attachment) => attachment.id === id);
  return {
    text: draft.text.startsWith(sent.text) ? draft.text.slice(sent.text.length) : draft.text,
    attachments: draft.attachments.filter(({ id }) => !isSent(id)),
  };
}

/** The unsent message, which survives a reload and a visit to another page. */
export function useDraft(name: string) {
  const key = `draft ${name}`;
  const [draft, setDraft] = useState(() => load(key));
  const latest = useRef(draft);

  /** Saves at once, since an upload or a send may end after the page has been left. */
  function update(change: (draft: Draft) => Draft) {
    latest.current = change(latest.current);
    save(key, latest.current);
    setDraft(latest.current);
  }

  return [draft, update] as const;
}
