import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/shell/routes";

const asText = (value: unknown) => (typeof value === "string" ? value : undefined);

export const changesRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/inbox",
    validateSearch: ({ change }): { change?: string } => ({ change: asText(change) }),
    component: lazyRouteComponent(() => import("./inbox/inbox-page"), "InboxPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/history",
    validateSearch: ({ state }): { state?: string } => ({ state: asText(state) }),
    component: lazyRouteComponent(() => import("./history-page"), "HistoryPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/changes/$id",
    component: lazyRouteComponent(() => import("./change-page"), "ChangePage"),
  }),
] as const;
