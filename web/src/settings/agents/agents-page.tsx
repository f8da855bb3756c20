import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";

export function AgentsPage() {
  return <SettingsPage section={SECTIONS.agents}>{null}</SettingsPage>;
}
