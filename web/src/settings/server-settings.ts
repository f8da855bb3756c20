import { queryOptions } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { toast } from "@/ui/toast";

export const serverSettingsQuery = queryOptions({
  queryKey: ["settings"],
  queryFn: () => unwrap(api.GET("/settings")),
});

export async function saveServerSettings(body: Schemas["Settings"]) {
  await unwrap(api.PATCH("/settings", { body }));
  await queryClient.invalidateQueries(serverSettingsQuery);
  toast.success("Saved.");
}
