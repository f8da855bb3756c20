import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { Button } from "@/ui/button";
import { Callout } from "@/ui/callout";
import { CopyButton } from "@/ui/copy-button";
import { Field, Input } from "@/ui/field";

export function useVerification() {
  return useMutation({
    mutationFn: (head?: string) =>
      unwrap(api.GET("/audit/verify", { params: { query: { head } } })),
  });
}

type Verification = ReturnType<typeof useVerification>;

export function VerifyButton({ verification }: { verification: Verification }) {
  const { isPending, mutate } = verification;
  return (
    <Button icon={ShieldCheck} busy={isPending} onClick={() => mutate(undefined)}>
      Verify
    </Button>
  );
}

/** What the latest check found. */
export function Findings({ verification }: { verification: Verification }) {
  const [saved, setSaved] = useState("");
  const { data, variables, isIdle, isPending, mutate } = verification;
  if (isIdle) return null;
  return (
    <section aria-label="Verification" className="space-y-3 rounded-lg border p-3">
      <div role="status">
        {isPending && <Callout>Checking every record…</Callout>}
        {data && <Report report={data} hasSavedHead={Boolean(variables)} />}
      </div>
      <form
        className="flex items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(saved);
        }}
      >
        <Field label="A head that you saved earlier" className="min-w-0 flex-1">
          <Input
            required
            pattern="\s*\d+:[\da-fA-F]{64}\s*"
            title="A number, a colon and 64 characters"
            spellCheck={false}
            className="font-mono text-xs"
            value={saved}
            onChange={({ target }) => setSaved(target.value)}
          />
        </Field>
        <Button type="submit" busy={isPending}>
          Check against it
        </Button>
      </form>
    </section>
  );
}

interface ReportProps {
  report: Schemas["AuditReport"];
  hasSavedHead: boolean;
}

function Report({ report: { records, head, faults }, hasSavedHead }: ReportProps) {
  if (faults.length > 0) {
    return (
      <Callout tone="failed">
        <p className="font-medium">The audit chain is broken.</p>
        <ul>
          {faults.map((fault, index) => (
            <li key={index}>{fault}</li>
          ))}
        </ul>
      </Callout>
    );
  }
  return (
    <div className="space-y-3">
      <Callout tone="applied">
        All {records.toLocaleString()} records are intact
        {hasSavedHead && ", and the chain contains your saved head"}.
      </Callout>
      {head && (
        <div>
          <p className="text-muted">
            Keep this head somewhere else. It will show if the newest records are ever cut off.
          </p>
          <p className="flex items-center gap-1">
            <code className="break-all font-mono text-xs">{head}</code>
            <CopyButton text={head} label="Copy the head" />
          </p>
        </div>
      )}
    </div>
  );
}
