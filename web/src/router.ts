import { createRouter } from "@tanstack/react-router";
import { changesRoutes } from "./changes/routes";
import { chatRoutes } from "./chat/routes";
import { settingsRoutes } from "./settings/routes";
import { ErrorPage, NotFoundPage } from "./shell/error-pages";
import { appRoute, notFoundRoute, rootRoute } from "./shell/routes";
import { signInRoute } from "./sign-in/routes";

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    signInRoute,
    appRoute.addChildren([...chatRoutes, ...changesRoutes, ...settingsRoutes, notFoundRoute]),
  ]),
  defaultPreload: "intent",
  defaultErrorComponent: ErrorPage,
  defaultNotFoundComponent: NotFoundPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
