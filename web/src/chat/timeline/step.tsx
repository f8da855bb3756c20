import { Link } from "@tanstack/react-router";
import { Ban, Check, ChevronRight, CircleAlert, CircleSlash } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { ChangeCard } from "@/changes";
import { Spinner } from "@/ui/states";
import { openModePicker } from "../composer/mode-picker";
import { CodeBlock } from "../markdown/code-block";
import { SwitchLink } from "../switch-link";
import type { StepBlock } from "./timeline";

const STATUSES = {
  done: { icon: Check, colour: "text-faint", label: "" },
  refused: { icon: Ban, colour: "text-failed", label: "Refused" },
  failed: { icon: CircleAlert, colour: "text-failed", label: "Failed" },
  "not-applied": { icon: CircleSlash, colour: "text-muted", label: "Not applied" },
  interrupted: { icon: CircleSlash, colour: "text-muted", label: "Interrupted" },
} satisfies Record<Schemas["CallStatus"], unknown>;

/** One tool call: its card if it proposed a change, and otherwise a row that unfolds. */
export function Step({ step }: { step: StepBlock }) {
  if (step.change) {
    return (
      <div className="my-2">
        <ChangeCard id={step.change.id} inChat />
      </div>
    );
  }
  return (
    <div>
      <FoldedStep step={step} />
      {step.result?.refused && <Refusal refused={step.result.refused} />}
    </div>
  );
}

function FoldedStep({ step: { call, result } }: { step: StepBlock }) {
  const [open, setOpen] = useState(false);
  const status = result && STATUSES[result.status];
  return (
    <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="-mx-1.5 flex h-7 w-fit max-w-full select-none list-none items-center gap-2 rounded-md px-1.5 text-muted hover:bg-hover">
        {status ? <status.icon className={status.colour} /> : <Spinner />}
        <span className="shrink-0 font-medium">{call.tool}</span>
        <span className="truncate">{subjectOf(call)}</span>
        {status?.label && <span className={`shrink-0 ${status.colour}`}>{status.label}</span>}
        <ChevronRight className="size-3.5 text-faint group-open:rotate-90" />
      </summary>
      {open && (
        <div className="mt-1 mb-2 ml-6 space-y-2">
          <CodeBlock
            title="Arguments"
            language="json"
            code={call.malformed ?? JSON.stringify(call.arguments, null, 2)}
            compact
          />
          {result && <CodeBlock title="Result" code={result.text} compact />}
        </div>
      )}
    </details>
  );
}

/** What the call is about, such as a path or a query: its first text argument. */
function subjectOf(call: Schemas["Call"]) {
  const { source: _, ...rest } = Object(call.arguments) as Record<string, unknown>;
  const subject = Object.values(rest)
    .flat()
    .find((value) => typeof value === "string");
  return subject?.slice(0, 200);
}

function Refusal({ refused: { source, refusal } }: { refused: Schemas["Refused"] }) {
  const explanations: Partial<Record<Schemas["Refusal"], ReactNode>> = {
    "read-off": (
      <SwitchLink source={source} control="read">
        Read is off for {source}
      </SwitchLink>
    ),
    "write-off": (
      <SwitchLink source={source} control="write">
        Write is off for {source}
      </SwitchLink>
    ),
    ceiling: (
      <SwitchLink source={source} control="ceiling">
        The ceiling of {source} is Read-only
      </SwitchLink>
    ),
    unavailable: (
      <SwitchLink source={source} control="write">
        Changes to sources like {source} are off on this server
      </SwitchLink>
    ),
    "no-credential": (
      <Link to="/settings/credentials" className="link">
        Add your credential for {source}
      </Link>
    ),
    "read-only": (
      <button type="button" className="link" onClick={openModePicker}>
        The mode is Read-only
      </button>
    ),
  };
  return explanations[refusal] && <p className="mb-1 ml-6 text-muted">{explanations[refusal]}</p>;
}
