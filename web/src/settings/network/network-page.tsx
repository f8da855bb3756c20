import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";

export function NetworkPage() {
  return <SettingsPage section={SECTIONS.network}>{null}</SettingsPage>;
}
