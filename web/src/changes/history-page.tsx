import { Page } from "@/ui/page";

export function HistoryPage() {
  return <Page title="History">{null}</Page>;
}
