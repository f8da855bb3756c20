import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";

export function SourcesPage() {
  return <SettingsPage section={SECTIONS.sources}>{null}</SettingsPage>;
}
