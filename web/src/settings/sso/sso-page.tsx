import { queryOptions, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CopyLine } from "@/ui/copy-line";
import { Field, Input } from "@/ui/field";
import { Form } from "@/ui/form";
import { Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { ConfirmButton } from "../confirm-button";
import { CARD, Group } from "../group";
import { SECTIONS } from "../sections";
import { SettingsPage } from "../settings-page";
import { GroupRoles, type Rule } from "./group-roles";

const ssoQuery = queryOptions({
  queryKey: ["sso"],
  queryFn: () => unwrap(api.GET("/sso")),
  gcTime: 0,
});

export function SsoPage() {
  return (
    <SettingsPage section={SECTIONS.sso}>
      <Sso />
    </SettingsPage>
  );
}

function Sso() {
  return (
    <Loaded query={useQuery(ssoQuery)}>
      {(state) => (
        <>
          <Group
            title="Register Countersign"
            description="At your OpenID Connect provider, add a web application with this redirect address."
          >
            <CopyLine text={state.redirect_url} what="the redirect address" />
          </Group>
          <Group
            title="Provider"
            description="Countersign checks that it answers before saving."
            action={state.settings ? <Badge tone="applied">On</Badge> : <Badge>Off</Badge>}
          >
            <SsoForm key={JSON.stringify(state)} state={state} />
          </Group>
        </>
      )}
    </Loaded>
  );
}

async function turnOff() {
  await unwrap(api.DELETE("/sso"));
  await queryClient.invalidateQueries(ssoQuery);
}

type Values = Record<"issuer" | "client" | "secret" | "label" | "claim" | "scopes", string>;

function SsoForm({ state: { settings, has_secret } }: { state: Schemas["SsoState"] }) {
  const [rules, setRules] = useState<Rule[]>(() =>
    (settings?.groups ?? []).map((rule, key) => ({ ...rule, key })),
  );

  async function save(values: Values) {
    const body = {
      issuer: values.issuer.trim(),
      client_id: values.client.trim(),
      client_secret: values.secret.trim() || null,
      label: values.label.trim() || null,
      groups_claim: values.claim.trim() || null,
      scopes: values.scopes.split(/[\s,]+/).filter(Boolean),
      groups: rules.map(({ group, workspace, role }) => ({ group: group.trim(), workspace, role })),
    };
    await unwrap(api.PUT("/sso", { body }));
    toast.success("Single sign-on is saved.");
    await queryClient.invalidateQueries(ssoQuery);
  }

  return (
    <Form
      onSubmit={save}
      className={clsx(CARD, "p-4")}
      actions={(busy) => (
        <div className="flex border-t pt-4">
          {settings && (
            <ConfirmButton
              action="Turn off"
              subject="single sign-on"
              consequence="These settings are deleted. People who use it keep their accounts, but cannot sign in again."
              onConfirm={turnOff}
            />
          )}
          <Button type="submit" variant="primary" busy={busy} className="ml-auto">
            {settings ? "Save" : "Turn on"}
          </Button>
        </div>
      )}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Issuer address">
          <Input
            name="issuer"
            type="url"
            required
            placeholder="https://login.example.com"
            defaultValue={settings?.issuer}
          />
        </Field>
        <Field label="Name on the sign-in page">
          <Input name="label" placeholder="single sign-on" defaultValue={settings?.label ?? ""} />
        </Field>
        <Field label="Client ID">
          <Input name="client" required autoComplete="off" defaultValue={settings?.client_id} />
        </Field>
        <Field label="Client secret">
          <Input
            name="secret"
            type="password"
            autoComplete="new-password"
            placeholder={has_secret ? "Saved. Type to replace it" : undefined}
          />
        </Field>
        <Field label="Groups claim">
          <Input name="claim" placeholder="groups" defaultValue={settings?.groups_claim ?? ""} />
        </Field>
        <Field label="Further scopes">
          <Input name="scopes" placeholder="None" defaultValue={settings?.scopes?.join(" ")} />
        </Field>
      </div>
      <GroupRoles rules={rules} onChange={setRules} />
    </Form>
  );
}
