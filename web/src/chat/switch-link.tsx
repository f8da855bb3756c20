import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { isAtLeast, useSession } from "@/api/workspace";

interface SwitchLinkProps {
  source: string;
  control: "read" | "write" | "ceiling" | "two-person";
  children: ReactNode;
}

/** Leads to one of a source's switches. Only an admin can use them, so others get plain text. */
export function SwitchLink({ source, control, children }: SwitchLinkProps) {
  if (!isAtLeast(useSession().role, "admin")) return children;
  return (
    <Link to="/settings/sources/$name" params={{ name: source }} hash={control} className="link">
      {children}
    </Link>
  );
}
