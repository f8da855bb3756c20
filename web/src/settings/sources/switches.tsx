import { useLocation } from "@tanstack/react-router";
import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";
import type { Schemas } from "@/api/client";
import { MODE_LABELS } from "@/api/workspace";
import { Switch } from "@/ui/switch";
import { ChoiceRow } from "../choice-row";
import { CARD } from "../group";

export type SwitchValues = Pick<
  Schemas["Source"],
  "read" | "write" | "ceiling" | "untrusted" | "two_person"
>;

const CEILINGS: Record<Schemas["Mode"], string> = {
  "read-only": "Nothing here changes, whatever the conversation's mode.",
  ask: "Every change here waits for approval, even in Auto.",
  auto: "In Auto, changes here run without asking.",
};

interface SwitchesProps {
  values: SwitchValues;
  canWrite: boolean;
  /** People approve changes made with their own credentials, so there is no two-person rule. */
  personal?: boolean;
  /** Shows only Read and Write. */
  brief?: boolean;
  disabled?: boolean;
  onChange: (changed: Partial<SwitchValues>) => void;
}

export function Switches({ values, canWrite, personal, brief, disabled, onChange }: SwitchesProps) {
  return (
    <div className={clsx(CARD, "divide-y")}>
      <LinkTarget id="read">
        <Switch
          label="Read"
          description="The agent may look things up here. What it reads goes to the model."
          checked={values.read}
          disabled={disabled}
          onChange={(read) => onChange({ read })}
        />
      </LinkTarget>
      {canWrite && (
        <LinkTarget id="write">
          <Switch
            label="Write"
            description="The agent may propose changes. Turning this off cancels any that are waiting."
            checked={values.write}
            disabled={disabled}
            onChange={(write) => onChange({ write })}
          />
        </LinkTarget>
      )}
      {canWrite && !brief && (
        <LinkTarget id="ceiling">
          <ChoiceRow
            label="Ceiling"
            description={`The highest mode allowed. ${CEILINGS[values.ceiling]}`}
            choices={Object.entries(MODE_LABELS) as [Schemas["Mode"], string][]}
            value={values.ceiling}
            disabled={disabled}
            onChange={(ceiling) => onChange({ ceiling })}
          />
        </LinkTarget>
      )}
      {canWrite && !personal && !brief && (
        <LinkTarget id="two-person">
          <Switch
            label="Two-person rule"
            description="Nobody who asked for or edited a change can be its only approver."
            checked={values.two_person}
            disabled={disabled}
            onChange={(two_person) => onChange({ two_person })}
          />
        </LinkTarget>
      )}
      {!brief && (
        <LinkTarget id="untrusted">
          <Switch
            label="Untrusted"
            description="For text that outsiders write. Once the agent has read it, changes ask again."
            checked={values.untrusted}
            disabled={disabled}
            onChange={(untrusted) => onChange({ untrusted })}
          />
        </LinkTarget>
      )}
    </div>
  );
}

/** A row that stands out, and takes the focus, when the address names it. */
function LinkTarget({ id, children }: { id: string; children: ReactNode }) {
  const row = useRef<HTMLDivElement>(null);
  const named = useLocation({ select: ({ hash }) => hash === id });
  useEffect(() => {
    if (named) row.current?.querySelector<HTMLElement>("[role=switch], select")?.focus();
  }, [named]);
  return (
    <div
      ref={row}
      id={id}
      className={clsx(
        "px-4 py-3 first:rounded-t-lg last:rounded-b-lg",
        named && "bg-accent-soft outline outline-accent-ink",
      )}
    >
      {children}
    </div>
  );
}
