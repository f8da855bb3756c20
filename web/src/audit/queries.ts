import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { createQuerySerializer } from "openapi-fetch";
import { api, apiUrl, type Schemas, unwrap } from "@/api/client";
import type { Search } from "./search";

export type AuditRecord = Schemas["AuditRecord"];

/** The local midnight `later` days after a day. What is no day goes on, for the server to refuse. */
function midnight(day: string | undefined, later: number) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return Number.isNaN(date.getTime()) ? day : date.toISOString();
}

function asQuery({ from, to, ...rest }: Search) {
  return { ...rest, since: midnight(from, 0), before: midnight(to, 1) };
}

export function recordsQuery(search: Search) {
  const query = asQuery(search);
  return infiniteQueryOptions({
    queryKey: ["audit", query],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/audit", { params: { query: { ...query, cursor } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    staleTime: 0,
  });
}

export const choicesQuery = queryOptions({
  queryKey: ["audit", "choices"],
  queryFn: () => unwrap(api.GET("/audit/choices")),
  staleTime: 0,
});

/** A download cannot send a header, so the URL says which workspace the viewer is in. */
export function exportUrl(search: Search, format: Schemas["AuditFormat"], workspace: string) {
  const query = { ...asQuery(search), format, in_workspace: workspace };
  return apiUrl(`/audit/export?${createQuerySerializer()(query)}`);
}
