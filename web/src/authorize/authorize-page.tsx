// An MCP client that signs in by OAuth sends its user here.

import { useMutation, useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { leaveSession, queryClient } from "@/api/query-client";
import { keepWorkspace } from "@/api/tab";
import { sessionQuery, workspacesQuery } from "@/api/workspace";
import { useSettled } from "@/changes/card/use-keys";
import { Visible } from "@/changes/visible";
import { ModeField } from "@/settings/mcp/mode-field";
import { Options } from "@/settings/options";
import { Door } from "@/sign-in/door";
import { Button } from "@/ui/button";
import { Callout } from "@/ui/callout";
import { Field, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import type { paths } from "../../generated/api";
import { ARRIVAL } from "./routes";

type Request = paths["/authorization"]["get"]["parameters"]["query"];

const params = { query: Object.fromEntries(new URL(ARRIVAL).searchParams) as Request };
const leaving = () => new Promise<never>(() => {});

async function load() {
  const answer = api.GET("/authorization", { params });
  if ((await answer).response.status === 401) {
    leaveSession(ARRIVAL);
    return leaving();
  }
  const session = await queryClient.fetchQuery(sessionQuery);
  const workspaces = await queryClient.fetchQuery(workspacesQuery);
  return { session, workspaces, applicant: await unwrap(answer) };
}

async function answer(mode: Schemas["Mode"] | null) {
  const { redirect } = await unwrap(api.POST("/authorization", { params, body: { mode } }));
  location.assign(redirect);
}

export function AuthorizePage() {
  const { data, error } = useQuery({ queryKey: ["authorize"], queryFn: load, staleTime: "static" });
  if (error) {
    const reason = <span role="alert">{error.message}</span>;
    return <Door title="This client cannot be connected" description={reason} />;
  }
  return data && <Consent {...data} />;
}

function Consent({ session, workspaces, applicant }: Awaited<ReturnType<typeof load>>) {
  const settled = useSettled();
  const respond = useMutation({ mutationFn: answer, meta: { showsError: true } });

  function allow({ workspace, mode }: Record<"workspace" | "mode", string>) {
    keepWorkspace(workspace);
    return respond.mutateAsync(mode as Schemas["Mode"]);
  }

  // An app's own address leaves this page open.
  if (respond.isSuccess)
    return <Door title="Go back to the client" description="It has your answer." />;
  return (
    <Door
      title="Connect an MCP client?"
      description={
        <>
          A client that calls itself <Strong text={applicant.name} /> asks to act as{" "}
          <Strong text={session.user.name} />. Its token goes to{" "}
          <Strong text={applicant.destination} />. Allow it only if you have just started this
          yourself.
        </>
      }
    >
      <Form
        onSubmit={allow}
        actions={(busy) => (
          <div className="grid grid-cols-2 gap-2">
            <Button onClick={() => respond.mutate(null)}>Refuse</Button>
            <Button type="submit" variant="primary" disabled={!settled} busy={busy}>
              Allow
            </Button>
          </div>
        )}
      >
        <Field label="Workspace">
          <Select name="workspace" defaultValue={session.workspace_id}>
            <Options of={Object.fromEntries(workspaces.map(({ id, name }) => [id, name]))} />
          </Select>
        </Field>
        <ModeField />
        {respond.error && !respond.variables && (
          <Callout tone="failed" role="alert">
            {respond.error.message}
          </Callout>
        )}
      </Form>
    </Door>
  );
}

function Strong({ text }: { text: string }) {
  return (
    <strong className="font-semibold text-ink">
      <Visible text={text} />
    </strong>
  );
}
