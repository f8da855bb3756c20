// Browsers allow six connections to a host, and a stream holds one. So only the tab that was last
// used keeps its streams open. Other visible tabs look in briefly, and hidden ones not at all.

import { apiUrl } from "./client";

const BRIEF_LOOK_MS = 400;
const RECONNECT_MS = 1_500;

const tabs = new BroadcastChannel("tab-in-use");
const onTabChange = new Set<() => void>();
let inUse = false;

function setInUse(value: boolean) {
  inUse = value;
  for (const listener of onTabChange) listener();
}

function claim() {
  if (!document.hidden) tabs.postMessage(null);
  setInUse(!document.hidden);
}

tabs.onmessage = () => setInUse(false);
window.addEventListener("focus", claim);
document.addEventListener("visibilitychange", claim);
claim();

interface Follower<T> {
  /** Asked at each connection, so that it can name where to resume. */
  path: () => string;
  onItem: (item: T) => void;
  /** The connection failed or broke. Another is tried shortly. */
  onDrop?: () => void;
}

/** Follows server-sent events until the returned function is called. */
export function follow<T>({ path, onItem, onDrop }: Follower<T>) {
  let source: EventSource | undefined;
  let timer: number | undefined;

  function hangUp() {
    clearTimeout(timer);
    source?.close();
    source = undefined;
  }

  function reconnectLater() {
    hangUp();
    timer = window.setTimeout(adjust, RECONNECT_MS);
  }

  function connect() {
    source = new EventSource(apiUrl(path()));
    source.onopen = adjust;
    source.onmessage = (event) => onItem(JSON.parse(event.data));
    source.onerror = () => {
      reconnectLater();
      onDrop?.();
    };
  }

  function adjust() {
    clearTimeout(timer);
    if (document.hidden) {
      hangUp();
    } else if (!source) {
      connect();
    } else if (!inUse && source.readyState === EventSource.OPEN) {
      timer = window.setTimeout(reconnectLater, BRIEF_LOOK_MS);
    }
  }

  onTabChange.add(adjust);
  adjust();
  return () => {
    onTabChange.delete(adjust);
    hangUp();
  };
}
