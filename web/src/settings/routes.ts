import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { appRoute } from "@/shell/routes";

export const settingsRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings",
    beforeLoad() {
      throw redirect({ to: "/settings/models", replace: true });
    },
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings/models",
    component: lazyRouteComponent(() => import("./models-page"), "ModelsPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings/sources",
    component: lazyRouteComponent(() => import("./sources-page"), "SourcesPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings/sources/$name",
    component: lazyRouteComponent(() => import("./source-page"), "SourcePage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings/agents",
    component: lazyRouteComponent(() => import("./agents-page"), "AgentsPage"),
  }),
] as const;
