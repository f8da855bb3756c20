import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { Button } from "@/ui/button";

/** Loads the next page of a list, if there is one. */
export function More({ query }: { query: UseInfiniteQueryResult }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex justify-center p-3">
      <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        {query.isFetchNextPageError ? "That failed. Try again" : "Show older"}
      </Button>
    </div>
  );
}
