import { queryOptions } from "@tanstack/react-query";
import { Database, Folder, type LucideIcon, Plug } from "lucide-react";
import { api, type Schemas, unwrap } from "@/api/client";
import { fieldsOf, type Schema } from "../form/schema";

function describe(kind: Schemas["SourceKind"]) {
  const schema = kind.schema as Schema;
  const { title = kind.kind, description } = schema;
  return { ...kind, title, description, fields: fieldsOf(schema) };
}

export type Kind = ReturnType<typeof describe>;

export const kindsQuery = queryOptions({
  queryKey: ["source-kinds"],
  queryFn: async () => (await unwrap(api.GET("/source-kinds"))).items.map(describe),
});

const ICONS: Record<string, LucideIcon> = { folder: Folder, sqlite: Database };

/** A kind needs no icon of its own. */
export const iconOf = (kind: string) => ICONS[kind] ?? Plug;
