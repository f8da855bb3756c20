import { type ErrorComponentProps, Link } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { buttonStyle } from "@/ui/button";
import { Page } from "@/ui/page";
import { EmptyState, ErrorState } from "@/ui/states";

export function NotFoundPage() {
  return (
    <Page title="Not found">
      <EmptyState
        icon={Compass}
        title="There is nothing at this address"
        action={
          <Link to="/" className={buttonStyle()}>
            Start a new chat
          </Link>
        }
      >
        It may have been deleted, or belong to somebody else.
      </EmptyState>
    </Page>
  );
}

export function ErrorPage({ error }: ErrorComponentProps) {
  return (
    <Page title="Something went wrong">
      <ErrorState error={error} onRetry={() => location.reload()} />
    </Page>
  );
}
