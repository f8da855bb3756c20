import { createRootRoute, createRoute, redirect } from "@tanstack/react-router";
import { hasStatus } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { sessionQuery } from "@/api/workspace";
import { NotFoundPage } from "./error-pages";
import { Shell } from "./shell";

export const rootRoute = createRootRoute();

/** The parent of every page that needs a session. */
export const appRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "app",
  component: Shell,
  async loader() {
    try {
      await queryClient.ensureQueryData(sessionQuery);
    } catch (error) {
      throw hasStatus(error, 401) ? redirect({ to: "/sign-in" }) : error;
    }
  },
});

export const notFoundRoute = createRoute({
  getParentRoute: () => appRoute,
  path: "$",
  component: NotFoundPage,
});
