import { hasStatus } from "@/api/client";
import { Callout } from "@/ui/callout";
import { Visible } from "../visible";

/** Why an action on a card did not go through. */
export function Refusal({ error }: { error: Error | null }) {
  if (!error) return null;
  const overtaken = hasStatus(error, 409);
  return (
    <Callout role="alert" tone={overtaken ? "waiting" : "failed"} className="basis-full">
      {overtaken && "That did not go through. "}
      <Visible text={error.message} />
    </Callout>
  );
}
