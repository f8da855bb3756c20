import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";

export type Change = Schemas["Change"];
export type Standing = Schemas["Standing"];
export type State = Schemas["ChangeState"];

export const byId = (id: string) => ({ params: { path: { id } } });

/** Where a change is in its life. It is small, and follows every update. */
export function standingQuery(id: string) {
  return queryOptions({
    queryKey: ["changes", id],
    queryFn: () => unwrap(api.GET("/changes/{id}/standing", byId(id))),
  });
}

/** What a change would do. It can run to megabytes, and never alters. */
export function planQuery(id: string) {
  return queryOptions({
    queryKey: ["plan", id],
    queryFn: () => unwrap(api.GET("/changes/{id}", byId(id))),
    staleTime: "static",
  });
}

export function listQuery(states: State[]) {
  const state = states.join(",");
  return infiniteQueryOptions({
    queryKey: ["changes", { state }],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/changes/summaries", { params: { query: { state, cursor } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

/** Keeps the answer to an action, so that its card needs no request. */
export function remember(change: Change) {
  queryClient.setQueryData(planQuery(change.id).queryKey, (known) => known ?? change);
  queryClient.setQueryData(standingQuery(change.id).queryKey, change);
}

export function refreshChanges() {
  return queryClient.invalidateQueries({ queryKey: ["changes"] });
}
