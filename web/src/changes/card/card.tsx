import { queryOptions, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useId, useRef, useState } from "react";
import { Loaded } from "@/ui/states";
import { type Change, planQuery, type Standing, standingQuery } from "../queries";
import { hasEnded, needsAttention } from "../state";
import { useAction } from "../use-action";
import { Facts } from "./facts";
import { usePassFocus } from "./focus";
import { Cautions, Heading } from "./heading";
import { FollowUp, Outcome } from "./outcome";
import { Refusal } from "./refusal";

/** Loaded beside the first plan. `React.lazy` would add its own delay, and cannot try again. */
const bodyQuery = queryOptions({
  queryKey: ["card-body"],
  queryFn: async () => (await import("./body")).Body,
  staleTime: "static",
});

interface Placement {
  /** Has the countdown, and folds once decided. */
  inChat?: boolean;
  /** Folds to one line once decided. */
  folds?: boolean;
  autoFocus?: boolean;
  /** Called when the viewer has approved or denied it, or a change that followed it. */
  onDecided?: (change: Change) => void;
  onEdited?: (edit: Change) => void;
}

/** The card of a change. When the viewer edits it, the edit takes its place. */
export function ChangeCard({ id, onEdited, ...placement }: Placement & { id: string }) {
  const [edit, setEdit] = useState<{ of: string; id: string }>();
  const shown = edit?.of === id ? edit.id : id;

  function replace(change: Change) {
    setEdit({ of: id, id: change.id });
    onEdited?.(change);
  }
  return <LiveCard key={shown} id={shown} onEdited={replace} {...placement} />;
}

function LiveCard({ id, ...placement }: Placement & { id: string }) {
  // A long conversation holds many ended changes. Only those that were touched stay live.
  const [touched, setTouched] = useState(!placement.inChat);
  const query = useQuery({
    ...standingQuery(id),
    enabled: ({ state: { data } }) => touched || !data || !hasEnded(data) || !!data.successor,
  });
  if (query.isPending) return <div aria-busy className="h-10.5 rounded-lg border" />;
  return (
    <Loaded query={query}>
      {(change) => <Card change={change} onTouch={() => setTouched(true)} {...placement} />}
    </Loaded>
  );
}

interface CardProps extends Placement {
  change: Standing;
  /** For a row of a list: more about it, shown while it is folded. */
  detail?: ReactNode;
  onTouch?: () => void;
}

export function Card({ change, detail, onTouch, onEdited, ...placement }: CardProps) {
  const { inChat = false, folds = inChat, autoFocus = false, onDecided } = placement;
  const card = useRef<HTMLElement>(null);
  const heading = useId();
  const [unfolded, setUnfolded] = useState(false);
  const [editing, setEditing] = useState(false);
  const decide = useAction(onDecided);
  const settle = useAction(() => card.current?.focus());
  const followUp = useAction();

  const pending = change.state === "pending";
  const canFold = folds && !pending && !editing;
  const open = !canFold || unfolded;
  const plan = useQuery({ ...planQuery(change.id), enabled: open });
  const body = useQuery({ ...bodyQuery, enabled: open });
  usePassFocus(card, inChat, pending);

  const made = followUp.data?.id;
  const canFollowUp = (change.can.undo || change.can.plan_again) && (!made || change.successor);
  const explains = !pending && (open || needsAttention(change));
  const error = followUp.error ?? settle.error ?? (pending ? null : decide.error);
  // In a list, what followed has a row of its own once it is decided.
  const showsNext = !detail || made || change.successor?.state === "pending";
  const next = showsNext && !editing && (change.successor?.id ?? made);

  return (
    <div>
      <article
        ref={card}
        aria-labelledby={heading}
        tabIndex={pending ? 0 : -1}
        data-pending-change={pending ? "" : undefined}
        onClickCapture={onTouch}
        className={clsx(
          "group/card wrap-anywhere scroll-my-4 rounded-lg border outline-none",
          open ? "bg-raised shadow-card" : "hover:border-line-strong",
          pending &&
            "border-line-strong focus-within:border-accent-ink focus-within:ring-3 focus-within:ring-accent-ink/20",
        )}
      >
        <Heading
          id={heading}
          change={change}
          open={open}
          onToggle={canFold ? () => setUnfolded(!unfolded) : undefined}
        >
          {!explains && canFollowUp && (
            <FollowUp change={change} action={followUp} variant="ghost" />
          )}
          {!open && detail}
          {pending && plan.data && <Cautions plan={plan.data} />}
        </Heading>
        <div className={clsx("space-y-3 empty:hidden", open ? "px-4 pb-3" : "px-3 pb-3")}>
          {open && <Facts change={change} inChat={inChat} />}
          <Refusal error={error} />
          {explains && (
            <Outcome change={change} settle={settle}>
              {canFollowUp && <FollowUp change={change} action={followUp} />}
            </Outcome>
          )}
        </div>
        {open && (
          <Loaded query={body}>
            {(Body) => (
              <Loaded query={plan}>
                {(plan) => (
                  <Body
                    change={change}
                    plan={plan}
                    card={card}
                    inChat={inChat}
                    autoFocus={autoFocus}
                    decide={decide}
                    editing={editing}
                    onEditing={setEditing}
                    onEdited={(edit) => onEdited?.(edit)}
                  />
                )}
              </Loaded>
            )}
          </Loaded>
        )}
      </article>
      {next && (
        <div className="before:ml-5 before:block before:h-3 before:border-line-strong before:border-l">
          <ChangeCard
            id={next}
            inChat={inChat}
            folds
            autoFocus={next === made}
            onDecided={onDecided}
          />
        </div>
      )}
    </div>
  );
}
