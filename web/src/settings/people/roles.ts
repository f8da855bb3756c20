import type { Schemas } from "@/api/client";

export const WORKSPACE_ROLES = { member: "Member", approver: "Approver", admin: "Admin" };

export const ROLE_LABELS: Record<Schemas["Role"], string> = { ...WORKSPACE_ROLES, owner: "Owner" };

export const ROLE_NOTES: Record<Schemas["Role"], string> = {
  member: "Chats, and asks for changes.",
  approver: "Also approves other people's changes.",
  admin: "Also manages sources and people.",
  owner: "Runs the server, and every workspace.",
};

/** The roles that somebody can give. */
export function rolesInGiftOf(giver: Schemas["Role"]) {
  return giver === "owner" ? ROLE_LABELS : WORKSPACE_ROLES;
}
