// What several features need to know: who is signed in, and what is configured.

import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "./client";

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => unwrap(api.GET("/session")),
});

export const sourcesQuery = queryOptions({
  queryKey: ["sources"],
  queryFn: async () => (await unwrap(api.GET("/sources"))).items,
});

export const modelsQuery = queryOptions({
  queryKey: ["models"],
  queryFn: async () => (await unwrap(api.GET("/models"))).items,
});

export function useSession() {
  return useSuspenseQuery(sessionQuery).data;
}

const ROLES: Schemas["Role"][] = ["member", "approver", "admin", "owner"];

export function isAtLeast(role: Schemas["Role"], needed: Schemas["Role"]) {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

export const MODE_LABELS: Record<Schemas["Mode"], string> = {
  "read-only": "Read-only",
  ask: "Ask",
  auto: "Auto",
};
