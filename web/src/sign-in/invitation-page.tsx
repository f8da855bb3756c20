import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import { useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { Button, buttonStyle } from "@/ui/button";
import { Form } from "@/ui/form";
import { Door, Or } from "./door";
import { NameField, NewPasswordField } from "./fields";
import {
  currentSession,
  enter,
  type Invited,
  optionsQuery,
  PasswordForm,
  SsoButton,
} from "./ways-in";

const ROLE_WORDS = {
  member: "a member",
  approver: "an approver",
  admin: "an admin",
  owner: "an owner",
};

export function InvitationPage() {
  const secret = useLocation({ select: (location) => location.hash });
  const { data, error } = useQuery({
    queryKey: ["invitation", secret],
    queryFn: () =>
      Promise.all([
        unwrap(api.POST("/invitations/look", { body: { invitation: secret } })),
        queryClient.fetchQuery(optionsQuery),
        currentSession(),
      ]),
    staleTime: "static",
  });

  if (error) {
    return (
      <Door
        title="This invitation cannot be used"
        description={<span role="alert">{error.message}</span>}
      >
        <Link to="/sign-in" className={buttonStyle()}>
          Go to sign-in
        </Link>
      </Door>
    );
  }
  if (!data) return null;

  const [{ name, role, inviter, workspace, workspace_id }, options, session] = data;
  const invited = { secret, workspace: workspace_id };
  const place = workspace === "default" ? "Countersign" : workspace;
  return (
    <Door
      title={`Join ${place}`}
      description={`${inviter.name} has invited ${name} as ${ROLE_WORDS[role]}.`}
    >
      {session ? (
        <Accept invited={invited} as={session.user} />
      ) : (
        <Newcomer invited={invited} name={name} sso={options.sso} />
      )}
    </Door>
  );
}

function Accept({ invited, as }: { invited: Invited; as: Schemas["User"] }) {
  async function accept() {
    await unwrap(api.POST("/invitations/accept", { body: { invitation: invited.secret } }));
    await enter(invited);
  }

  return (
    <Form
      onSubmit={accept}
      actions={(busy) => (
        <Button type="submit" variant="primary" busy={busy}>
          <span className="truncate">Join as {as.name}</span>
        </Button>
      )}
    />
  );
}

function Newcomer({ invited, name, sso }: { invited: Invited; name: string; sso?: string | null }) {
  const [hasAccount, setHasAccount] = useState(false);

  async function signUp(values: Record<"name" | "password", string>) {
    await unwrap(api.POST("/session/sign-up", { body: { ...values, invitation: invited.secret } }));
    await enter(invited);
  }

  return (
    <>
      {sso && <SsoButton label={sso} invited={invited} />}
      {sso && <Or />}
      {hasAccount ? (
        <PasswordForm primary={!sso} invited={invited} />
      ) : (
        <Form
          onSubmit={signUp}
          actions={(busy) => (
            <Button type="submit" variant={sso ? "secondary" : "primary"} busy={busy}>
              Create account
            </Button>
          )}
        >
          <NameField defaultValue={name} />
          <NewPasswordField label="Choose a password" />
        </Form>
      )}
      <button
        type="button"
        className="link self-start py-0.5"
        onClick={() => setHasAccount(!hasAccount)}
      >
        {hasAccount ? "I need an account" : "I already have an account"}
      </button>
    </>
  );
}
