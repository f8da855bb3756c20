import { useInfiniteQuery, useQueries } from "@tanstack/react-query";
import { Link, useRouter } from "@tanstack/react-router";
import clsx from "clsx";
import { ArrowLeft, Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { buttonStyle } from "@/ui/button";
import { Kbd } from "@/ui/kbd";
import { Page } from "@/ui/page";
import { EmptyState, Loaded } from "@/ui/states";
import { ChangeCard } from "../card/card";
import { spellOut } from "../hidden-characters";
import { More } from "../more";
import { type Change, listQuery, type Standing, standingQuery } from "../queries";
import { needsAttention, STATES } from "../state";
import { ApproveSeveral } from "./approve-several";
import { List } from "./list";
import { useSelection } from "./use-selection";

const RECENT = 5;

export function InboxPage() {
  const query = useInfiniteQuery({ ...listQuery(["pending"]), gcTime: 0 });
  return (
    <Page title="Inbox" width="full" actions={<ApproveSeveral waiting={query.data ?? []} />}>
      <Loaded query={query}>
        {(waiting) => <Panes waiting={waiting} more={<More query={query} />} />}
      </Loaded>
    </Page>
  );
}

function Panes({ waiting: listed, more }: { waiting: Standing[]; more: ReactNode }) {
  const router = useRouter();
  const [decidedIds, setDecidedIds] = useState<string[]>([]);
  const [announcement, setAnnouncement] = useState("");
  const decided = useQueries({ queries: decidedIds.map(standingQuery) }).flatMap(
    ({ data }) => data ?? [],
  );
  const waiting = listed.filter(({ id }) => !decidedIds.includes(id));
  const { selected, select, focusesCard, setFocusesCard } = useSelection(waiting, [
    ...waiting,
    ...decided,
  ]);

  function onDecided(change: Change) {
    setDecidedIds((ids) => [change.id, ...ids].slice(0, RECENT));
    setAnnouncement(`${STATES[change.state].label}: ${spellOut(change.summary)}`);
    // The viewer may have moved on already, while the answer was on its way.
    if (router.state.location.search.change !== change.id || needsAttention(change)) return;
    // The list may have dropped it already, but ids are in the order of time.
    const others = waiting.filter(({ id }) => id !== change.id);
    const next = others.find(({ id }) => id < change.id) ?? others.at(-1);
    if (next) select(next.id);
  }

  if (!selected && waiting.length + decided.length === 0) return <NothingWaits />;

  const shared = { selected, onPick: () => setFocusesCard(true) };
  return (
    <div className="flex min-h-0 flex-1">
      <p role="status" className="sr-only">
        {announcement}
      </p>
      <section
        aria-label="Changes"
        onFocus={() => setFocusesCard(false)}
        className={clsx(
          "flex w-full shrink-0 flex-col lg:w-64 lg:border-r xl:w-72",
          selected && "max-lg:hidden",
        )}
      >
        <div className="relative min-h-0 flex-1 overflow-y-auto p-2">
          <List label="Waiting" changes={waiting} {...shared} />
          {waiting.length === 0 && <p className="px-2.5 py-2 text-muted">Nothing is waiting.</p>}
          {more}
          {decided.length > 0 && (
            <>
              <h2 className="px-2.5 pt-4 pb-1 font-medium text-muted text-xs">Just decided</h2>
              <List label="Just decided" changes={decided} {...shared} />
            </>
          )}
        </div>
        <p className="flex items-center gap-1.5 px-4.5 py-3 text-muted text-xs max-lg:hidden">
          <Kbd>J</Kbd> <span aria-hidden>next</span>
          <span className="w-1" />
          <Kbd>K</Kbd> <span aria-hidden>previous</span>
          <span className="sr-only">J shows the next change, and K the previous one.</span>
        </p>
      </section>
      {selected && (
        <div key={selected} className="relative min-w-0 flex-1 scroll-py-16 overflow-y-auto">
          <div className="mx-auto max-w-4xl p-3 sm:p-5">
            <Link
              to="/inbox"
              className={clsx(buttonStyle({ variant: "ghost", size: "sm" }), "mb-2 lg:hidden")}
            >
              <ArrowLeft /> All waiting ({waiting.length})
            </Link>
            <ChangeCard
              id={selected}
              autoFocus={focusesCard}
              onDecided={onDecided}
              onEdited={(edit) => select(edit.id)}
            />
          </div>
        </div>
      )}
    </div>
  );
}

function NothingWaits() {
  const history = (
    <Link to="/history" className={buttonStyle()}>
      See the history
    </Link>
  );
  return (
    <EmptyState icon={Inbox} title="Nothing is waiting" action={history}>
      A change that needs approval appears here, with its before and after.
    </EmptyState>
  );
}
