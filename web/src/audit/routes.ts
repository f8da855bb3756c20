import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/shell/routes";
import { parseSearch } from "./search";

export const auditRoute = createRoute({
  getParentRoute: () => appRoute,
  path: "/settings/audit",
  validateSearch: parseSearch,
  component: lazyRouteComponent(() => import("./audit-page"), "AuditPage"),
});
