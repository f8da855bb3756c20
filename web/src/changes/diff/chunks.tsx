import { type ReactNode, useEffect, useRef, useState } from "react";

const CHUNK = 50;
/** In pixels, for items that have never been drawn. */
const LIKELY_HEIGHT = 20;

interface ChunksProps<T> {
  /** The element around each chunk. */
  as: "div" | "tbody";
  items: T[];
  children: (item: T, index: number) => ReactNode;
}

/** Draws the first items of a list in a `Frame`, and of the rest only those near its view. */
export function Chunks<T>({ as, items, children }: ChunksProps<T>) {
  const starts = Array.from({ length: Math.ceil(items.length / CHUNK) }, (_, at) => at * CHUNK);
  return starts.map((start) => {
    const chunk = items.slice(start, start + CHUNK);
    return (
      <Chunk key={start} as={as} length={chunk.length} always={start === 0}>
        {() => chunk.map((item, index) => children(item, start + index))}
      </Chunk>
    );
  });
}

interface ChunkProps {
  as: "div" | "tbody";
  length: number;
  always: boolean;
  children: () => ReactNode;
}

function Chunk({ as: Tag, length, always, children }: ChunkProps) {
  const ref = useRef<HTMLDivElement & HTMLTableSectionElement>(null);
  /** The room that it keeps while it is not drawn. */
  const [gap, setGap] = useState(always ? undefined : length * LIKELY_HEIGHT);

  useEffect(() => {
    if (always || !ref.current) return;
    const observer = new IntersectionObserver(
      (entries) => {
        const latest = entries.at(-1);
        setGap(latest?.isIntersecting ? undefined : latest?.boundingClientRect.height);
      },
      { root: ref.current.closest("[data-scroller]"), rootMargin: "150% 0px" },
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [always]);

  const Gap = Tag === "tbody" ? "tr" : "div";
  return <Tag ref={ref}>{gap === undefined ? children() : <Gap style={{ height: gap }} />}</Tag>;
}
