import { Page } from "@/ui/page";

export function ChangePage() {
  return <Page title="Change">{null}</Page>;
}
