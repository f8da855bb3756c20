import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { rootRoute } from "@/shell/routes";

/** The address as the client wrote it. The router respells values that look like JSON. */
export const ARRIVAL = location.href;

export const authorizeRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/authorize",
  component: lazyRouteComponent(() => import("./authorize-page"), "AuthorizePage"),
});
