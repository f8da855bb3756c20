import { List } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Visible } from "../visible";
import { Cell, onlySide } from "./cell";
import { Fate, Frame } from "./frame";
import { SIDES } from "./words";

type FieldsDiffProps = Extract<Schemas["Diff"], { type: "fields" }>;

export function FieldsDiff({ title, names, before, after }: FieldsDiffProps) {
  const row = { before, after };
  const side = onlySide(row);
  return (
    <Frame icon={List} title={title} totals={<Fate {...row} />}>
      <dl className={`divide-y ${side ? SIDES[side].ground : ""}`}>
        {names.map((name, at) => (
          <div key={name} className="grid gap-x-3 px-2.5 py-1.5 sm:grid-cols-[7rem_minmax(0,1fr)]">
            <dt className="font-sans text-muted">
              <Visible text={name} />
            </dt>
            <dd>
              <Cell row={row} at={at} nothing="not set" />
            </dd>
          </div>
        ))}
      </dl>
    </Frame>
  );
}
