import { Page } from "@/ui/page";

export function SourcePage() {
  return <Page title="Source">{null}</Page>;
}
