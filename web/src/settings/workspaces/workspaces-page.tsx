import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Boxes } from "lucide-react";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { switchWorkspace } from "@/api/tab";
import { MODE_LABELS, sessionQuery, useSession, workspacesQuery } from "@/api/workspace";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Field, Input, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { ConfirmButton } from "../confirm-button";
import { CreateDialog } from "../create-dialog";
import { CARD, Group, Row, Rows } from "../group";
import { Options } from "../options";
import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";

type Workspace = Schemas["Workspace"];

export function WorkspacesPage() {
  const { role, workspace_id } = useSession();
  return (
    <SettingsPage section={SECTIONS.workspaces}>
      <Loaded query={useQuery(workspacesQuery)}>
        {(workspaces) => {
          const current = workspaces.find(({ id }) => id === workspace_id);
          return (
            <>
              <Group
                title="This workspace"
                description="How its conversations start, and how far they may go."
              >
                {current && <WorkspaceForm key={JSON.stringify(current)} saved={current} />}
              </Group>
              {role === "owner" && <AllWorkspaces workspaces={workspaces} />}
            </>
          );
        }}
      </Loaded>
    </SettingsPage>
  );
}

async function refresh() {
  await queryClient.invalidateQueries(sessionQuery);
  await queryClient.invalidateQueries(workspacesQuery);
}

const toCap = (text: string) => (text ? Number(text) : "unlimited");
const fromCap = (cap: Workspace["max_running"]) => (cap === "unlimited" ? "" : cap);

function WorkspaceForm({ saved }: { saved: Workspace }) {
  async function save(values: Record<"name" | "mode" | "iterations" | "running", string>) {
    const max_iterations = toCap(values.iterations);
    const body = {
      name: values.name,
      default_mode: values.mode as Schemas["Mode"],
      // The owner may have lowered the server's cap below this one since.
      max_iterations: max_iterations === saved.max_iterations ? undefined : max_iterations,
      max_running: toCap(values.running),
    } as const;
    await unwrap(api.PATCH("/workspace", { body }));
    toast.success("Saved.");
    await refresh();
  }

  return (
    <Form
      onSubmit={save}
      className={clsx(CARD, "p-4")}
      actions={(busy) => (
        <Button type="submit" variant="primary" busy={busy} className="self-end">
          Save
        </Button>
      )}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" required defaultValue={saved.name} autoComplete="off" />
        </Field>
        <Field label="Default mode" description="New conversations start in it.">
          <Select name="mode" defaultValue={saved.default_mode}>
            <Options of={MODE_LABELS} />
          </Select>
        </Field>
        <Field label="Iteration cap" description="It can only be lower than the server's.">
          <Input
            name="iterations"
            type="number"
            min={1}
            placeholder="Same as the server's"
            defaultValue={fromCap(saved.max_iterations)}
          />
        </Field>
        <Field
          label="Conversations running at once"
          description="Past it, a new message is refused."
        >
          <Input
            name="running"
            type="number"
            min={1}
            placeholder="No limit"
            defaultValue={fromCap(saved.max_running)}
          />
        </Field>
      </div>
    </Form>
  );
}

async function create({ name }: Record<"name", string>) {
  await unwrap(api.POST("/workspaces", { body: { name } }));
  await refresh();
  return undefined;
}

function AllWorkspaces({ workspaces }: { workspaces: Workspace[] }) {
  return (
    <Group
      title="All workspaces"
      description="Each has its own people, sources, conversations and inbox."
      action={
        <CreateDialog
          title="New workspace"
          description="For a team, a customer or a product."
          action="Create workspace"
          onCreate={create}
        >
          <Field label="Name">
            <Input name="name" required autoComplete="off" />
          </Field>
        </CreateDialog>
      }
    >
      <Rows>
        {workspaces.map((workspace) => (
          <WorkspaceRow key={workspace.id} workspace={workspace} />
        ))}
      </Rows>
    </Group>
  );
}

function WorkspaceRow({ workspace: { id, name, is_default } }: { workspace: Workspace }) {
  const isCurrent = id === useSession().workspace_id;

  async function remove() {
    await unwrap(api.DELETE("/workspaces/{id}", { params: { path: { id } } }));
    await (isCurrent ? switchWorkspace(null) : refresh());
  }

  return (
    <Row
      icon={Boxes}
      title={
        <>
          {name} {isCurrent && <Badge>This workspace</Badge>}
        </>
      }
    >
      {!is_default && (
        <ConfirmButton
          action="Delete"
          subject={name}
          consequence="Everybody's conversations in it are deleted for good, and its tokens stop working. The audit log keeps its records."
          onConfirm={remove}
        />
      )}
      {!isCurrent && (
        <Button aria-label={`Open ${name}`} onClick={() => switchWorkspace(id)}>
          Open
        </Button>
      )}
    </Row>
  );
}
