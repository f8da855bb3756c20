import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { enterSession, queryClient } from "@/api/query-client";
import { switchWorkspace } from "@/api/tab";
import { sessionQuery } from "@/api/workspace";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { Form } from "@/ui/form";
import { NameField } from "./fields";

/** An invitation that signing in also accepts. */
export interface Invited {
  secret: string;
  workspace: string;
}

const INVITED = "invited";

export const optionsQuery = queryOptions({
  queryKey: ["sign-in-options"],
  queryFn: () => unwrap(api.GET("/session/options")),
});

/** Null if this browser is not signed in. */
export const currentSession = () =>
  queryClient.fetchQuery({ ...sessionQuery, staleTime: 0 }).catch(() => null);

export function enter(invited?: Invited) {
  return invited ? switchWorkspace(invited.workspace, "/") : enterSession();
}

/** The invitation that this tab held when it left for the provider. */
export function invitedBeforeSso() {
  const kept = sessionStorage.getItem(INVITED);
  sessionStorage.removeItem(INVITED);
  return kept ? (JSON.parse(kept) as Invited) : undefined;
}

export function SsoButton({ label, invited }: { label: string; invited?: Invited }) {
  async function leave() {
    const { url } = await unwrap(api.POST("/session/sso/start"));
    if (invited) sessionStorage.setItem(INVITED, JSON.stringify(invited));
    else sessionStorage.removeItem(INVITED);
    location.assign(url);
  }

  return (
    <Form
      onSubmit={leave}
      actions={(busy) => (
        <Button type="submit" variant="primary" busy={busy}>
          <span className="truncate">Continue with {label}</span>
        </Button>
      )}
    />
  );
}

export function PasswordForm({ primary, invited }: { primary: boolean; invited?: Invited }) {
  async function signIn(values: Record<"name" | "password", string>) {
    const body = { ...values, invitation: invited?.secret };
    await unwrap(api.POST("/session/password", { body }));
    await enter(invited);
  }

  return (
    <Form
      onSubmit={signIn}
      actions={(busy) => (
        <Button type="submit" variant={primary ? "primary" : "secondary"} busy={busy}>
          {invited ? "Sign in and join" : "Sign in"}
        </Button>
      )}
    >
      <NameField />
      <Field label="Password">
        <Input name="password" type="password" required autoComplete="current-password" />
      </Field>
    </Form>
  );
}
