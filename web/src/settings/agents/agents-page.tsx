import { useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { Schemas } from "@/api/client";
import { Loaded } from "@/ui/states";
import { ChoiceRow } from "../choice-row";
import { CARD, Group } from "../group";
import { SECTIONS } from "../sections";
import { saveServerSettings, serverSettingsQuery } from "../server-settings";
import { SettingsPage } from "../settings-page";

const USUAL_CAPS = [20, 50, 100];

export function AgentsPage() {
  return (
    <SettingsPage section={SECTIONS.agents}>
      <Limits />
    </SettingsPage>
  );
}

function Limits() {
  return (
    <Group title="Limits" description="How far the agent may go by itself.">
      <Loaded query={useQuery(serverSettingsQuery)}>
        {({ agent }) => (
          <div className={clsx(CARD, "p-4")}>
            <IterationCap saved={agent} />
          </div>
        )}
      </Loaded>
    </Group>
  );
}

function IterationCap({ saved }: { saved: Schemas["AgentSettings"] }) {
  const save = useMutation({
    mutationFn(chosen: string) {
      const max_iterations = chosen === "unlimited" ? chosen : Number(chosen);
      return saveServerSettings({ agent: { ...saved, max_iterations } });
    },
    scope: { id: "settings" },
  });

  // A settings file can give any number.
  const cap = saved.max_iterations;
  const counts = new Set(typeof cap === "number" ? [...USUAL_CAPS, cap] : USUAL_CAPS);
  const choices = [...counts]
    .sort((a, b) => a - b)
    .map((count): [string, string] => [String(count), String(count)]);

  return (
    <ChoiceRow
      label="Iteration cap"
      description="How many model calls one answer may take before the agent asks whether to go on."
      choices={[...choices, ["unlimited", "Unlimited"]]}
      value={save.isPending ? save.variables : String(cap)}
      onChange={save.mutate}
    />
  );
}
