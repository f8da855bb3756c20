import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export const welcomeQuery = queryOptions({
  queryKey: ["welcome"],
  queryFn: () => unwrap(api.GET("/welcome")),
});
