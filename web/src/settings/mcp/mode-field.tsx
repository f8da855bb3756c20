import { useState } from "react";
import type { Schemas } from "@/api/client";
import { MODE_LABELS } from "@/api/workspace";
import { Callout } from "@/ui/callout";
import { Field, Select } from "@/ui/field";
import { Options } from "../options";

const MEANINGS: Record<Schemas["Mode"], string> = {
  "read-only": "It can read, and every change is refused.",
  ask: "It can read, and each change waits in the inbox for approval.",
  auto: "It can read, and make changes with nobody asked.",
};

/** The mode of a client's token, as a form's `mode`. */
export function ModeField() {
  const [mode, setMode] = useState<Schemas["Mode"]>("ask");
  return (
    <div className="space-y-3">
      <Field label="Mode" description={MEANINGS[mode]}>
        <Select
          name="mode"
          value={mode}
          onChange={(event) => setMode(event.target.value as Schemas["Mode"])}
        >
          <Options of={MODE_LABELS} />
        </Select>
      </Field>
      {mode === "auto" && (
        <Callout tone="waiting">
          Countersign cannot see what else this client reads, so hostile text in a web page or a
          ticket could steer its changes. Auto reaches only the sources whose ceiling is Auto, and
          only changes that you could approve yourself.
        </Callout>
      )}
    </div>
  );
}
