import clsx from "clsx";
import { useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { Field, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { CARD } from "../group";
import { CLIENTS, type Client } from "./clients";
import { ModeField } from "./mode-field";

/** Makes a token for a client, and shows that client's configuration with the token in it. */
export function Connect() {
  const [client, setClient] = useState(CLIENTS[0]);
  const [secret, setSecret] = useState<string>();

  async function createToken({ mode }: Record<"mode", string>) {
    const body = { name: client.name, scope: "mcp" as const, mode: mode as Schemas["Mode"] };
    setSecret((await unwrap(api.POST("/tokens", { body }))).secret);
  }

  function choose(name: string) {
    setClient(CLIENTS.find((known) => known.name === name) ?? client);
  }

  if (secret) {
    return (
      <div className={clsx(CARD, "space-y-3 p-4")}>
        <p role="status">
          <strong className="font-semibold">Copy it now: the token is not shown again.</strong>{" "}
          {client.place}
        </p>
        <Configuration client={client} token={secret} />
        <Button autoFocus onClick={() => setSecret(undefined)}>
          Done
        </Button>
      </div>
    );
  }
  return (
    <Form
      className={clsx(CARD, "p-4")}
      onSubmit={createToken}
      actions={(busy) => (
        <Button type="submit" variant="primary" className="self-start" busy={busy}>
          Create token and configuration
        </Button>
      )}
    >
      <Field label="Client" description="Its changes carry this name.">
        <Select value={client.name} onChange={(event) => choose(event.target.value)}>
          {CLIENTS.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <ModeField />
    </Form>
  );
}

function Configuration({ client, token }: { client: Client; token: string }) {
  const text = client.configuration(location.origin, token);
  return (
    <div className="flex items-start gap-2 rounded-md border bg-subtle p-1 pl-3">
      <pre className="wrap-anywhere min-w-0 flex-1 select-all whitespace-pre-wrap py-1.5 text-xs">
        {text}
      </pre>
      <CopyButton text={text} label="Copy the configuration" />
    </div>
  );
}
