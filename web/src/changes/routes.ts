import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/shell/routes";

export const changesRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/inbox",
    component: lazyRouteComponent(() => import("./inbox-page"), "InboxPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/history",
    component: lazyRouteComponent(() => import("./history-page"), "HistoryPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/changes/$id",
    component: lazyRouteComponent(() => import("./change-page"), "ChangePage"),
  }),
] as const;
