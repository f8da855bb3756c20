import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { memo, useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/ui/button";
import { Loaded, Spinner } from "@/ui/states";
import { conversationsQuery, titleOf } from "../queries";
import { ConversationMenu } from "./conversation-menu";

export function ConversationList() {
  const [search, setSearch] = useState("");
  const query = useInfiniteQuery({
    ...conversationsQuery(search.trim()),
    placeholderData: keepPreviousData,
  });

  return (
    <section aria-label="Conversations" className="mt-3 flex min-h-0 flex-1 flex-col border-t pt-3">
      <div className="relative">
        <Search className="pointer-events-none absolute top-2 left-2 text-muted" />
        <input
          type="search"
          aria-label="Search conversations"
          placeholder="Search conversations"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          className="h-8 w-full rounded-md pr-2 pl-8.5 pointer-coarse:text-[1rem] -outline-offset-1 placeholder:text-muted hover:bg-hover focus:bg-surface"
        />
      </div>
      <div className="relative -mx-2 my-1 min-h-0 flex-1 overflow-y-auto px-2">
        <Loaded query={query}>
          {({ pages }) => <Rows items={pages.flatMap((page) => page.items)} search={search} />}
        </Loaded>
        {query.hasNextPage && (
          <Button variant="ghost" size="sm" onClick={() => query.fetchNextPage()}>
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}

function Rows({ items, search }: { items: Schemas["ConversationSummary"][]; search: string }) {
  if (items.length === 0) {
    return (
      <p className="px-2 py-1.5 text-muted">
        {search ? "No title matches." : "No conversations yet."}
      </p>
    );
  }
  return (
    <ul className="space-y-px">
      {items.map((conversation) => (
        <Row key={conversation.id} conversation={conversation} />
      ))}
    </ul>
  );
}

const Row = memo(({ conversation }: { conversation: Schemas["ConversationSummary"] }) => (
  <li className="group relative flex items-center rounded-md hover:bg-hover has-aria-[current=page]:bg-selected">
    <Link
      to="/c/$id"
      params={{ id: conversation.id }}
      className="flex h-8 min-w-0 flex-1 items-center gap-2 rounded-md px-2 pointer-coarse:pr-8 -outline-offset-2 group-focus-within:pr-8 group-hover:pr-8 group-has-aria-expanded:pr-8"
    >
      <span className="flex-1 truncate">{titleOf(conversation)}</span>
      {conversation.state === "running" && <Spinner className="size-3 text-muted" />}
      {conversation.state === "waiting" && (
        <span className="mx-0.5 size-2 shrink-0 rounded-full bg-waiting-dot" />
      )}
      {conversation.state !== "idle" && <span className="sr-only">({conversation.state})</span>}
    </Link>
    <span className="absolute right-0.5 flex opacity-0 pointer-coarse:opacity-100 *:-outline-offset-2 group-focus-within:opacity-100 group-hover:opacity-100 has-aria-expanded:opacity-100">
      <ConversationMenu conversation={conversation} />
    </span>
  </li>
));
