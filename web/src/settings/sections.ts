import type { LinkProps } from "@tanstack/react-router";
import { Bot, Cpu, type LucideIcon, Network, Plug } from "lucide-react";
import type { Schemas } from "@/api/client";

export interface Section {
  title: string;
  to: LinkProps["to"];
  icon: LucideIcon;
  /** The least role that sees it. */
  role: Schemas["Role"];
}

/** In the order of the navigation. Each has a folder here, and its routes in `routes.ts`. */
export const SECTIONS = {
  models: { title: "Models", to: "/settings/models", icon: Cpu, role: "member" },
  sources: { title: "Sources", to: "/settings/sources", icon: Plug, role: "member" },
  agents: { title: "Agents", to: "/settings/agents", icon: Bot, role: "owner" },
  network: { title: "Network", to: "/settings/network", icon: Network, role: "owner" },
} satisfies Record<string, Section>;
