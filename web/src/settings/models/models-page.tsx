import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";

export function ModelsPage() {
  return <SettingsPage section={SECTIONS.models}>{null}</SettingsPage>;
}
