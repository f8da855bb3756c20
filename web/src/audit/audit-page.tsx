import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Braces, Download, ScrollText, Sheet, X } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useSession } from "@/api/workspace";
import { More } from "@/changes/more";
import { SECTIONS } from "@/settings/sections";
import { SettingsPage } from "@/settings/settings-page";
import { Button } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";
import { EmptyState, Loaded } from "@/ui/states";
import { Filters } from "./filters";
import { type AuditRecord, exportUrl, recordsQuery } from "./queries";
import { Row } from "./row";
import type { Search } from "./search";
import { Findings, useVerification, VerifyButton } from "./verify";

export function AuditPage() {
  return (
    <SettingsPage section={SECTIONS.audit}>
      <AuditLog />
    </SettingsPage>
  );
}

function AuditLog() {
  const search = useSearch({ from: "/app/settings/audit" });
  const navigate = useNavigate();
  const isOwner = useSession().role === "owner";
  const verification = useVerification();
  const query = useInfiniteQuery({ ...recordsQuery(search), placeholderData: keepPreviousData });
  const show = (search: Search, replace = false) =>
    navigate({ to: "/settings/audit", search, replace });

  return (
    <div className="space-y-4">
      <div className="flex flex-wrap items-center gap-2">
        <p className="grow basis-60 text-muted">
          Every decision, change, refusal, sign-in and settings change{" "}
          {isOwner ? "on this server" : "in this workspace"}.
        </p>
        <div className="flex gap-2">
          {isOwner && <VerifyButton verification={verification} />}
          <Export search={search} />
        </div>
      </div>
      <Findings verification={verification} />
      <Filters search={search} onChange={(changed) => show({ ...search, ...changed }, true)} />
      {Object.values(search).some(Boolean) && (
        <div className="flex items-center justify-between gap-2 text-muted">
          {search.change ? "Only the records of one change." : "Only the records that match."}
          <Button variant="ghost" size="sm" icon={X} onClick={() => show({})}>
            Clear filters
          </Button>
        </div>
      )}
      <Loaded query={query}>{(records) => <Records records={records} />}</Loaded>
      <More query={query} />
    </div>
  );
}

function Export({ search }: { search: Search }) {
  const { workspace_id } = useSession();
  function download(format: Schemas["AuditFormat"]) {
    const href = exportUrl(search, format, workspace_id);
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
  return (
    <Menu align="end" trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem icon={Sheet} onClick={() => download("csv")}>
        CSV
      </MenuItem>
      <MenuItem icon={Braces} onClick={() => download("jsonl")}>
        JSON Lines
      </MenuItem>
    </Menu>
  );
}

function Records({ records }: { records: AuditRecord[] }) {
  if (records.length === 0) return <EmptyState icon={ScrollText} title="No records match" />;
  return (
    <ul aria-label="Audit records" className="divide-y overflow-hidden rounded-lg border">
      {records.map((record) => (
        <li key={record.seq}>
          <Row record={record} />
        </li>
      ))}
    </ul>
  );
}
