import { FirstStart } from "@/first-start";
import { Page } from "@/ui/page";

export function NewChatPage() {
  return (
    <Page title="New chat">
      <FirstStart onAsk={() => {}} />
    </Page>
  );
}
