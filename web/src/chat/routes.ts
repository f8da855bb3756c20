import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/shell/routes";

export const chatRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/",
    component: lazyRouteComponent(() => import("./new-chat-page"), "NewChatPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/c/$id",
    component: lazyRouteComponent(() => import("./conversation-page"), "ConversationPage"),
  }),
] as const;
