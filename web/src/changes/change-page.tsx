import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { hasStatus } from "@/api/client";
import { NotFoundPage } from "@/shell/error-pages";
import { Page } from "@/ui/page";
import { ChangeCard } from "./card/card";
import { standingQuery } from "./queries";

export function ChangePage() {
  const { id } = useParams({ from: "/app/changes/$id" });
  const navigate = useNavigate();
  const { data, error } = useQuery(standingQuery(id));
  if (hasStatus(error, 400, 404, 422)) return <NotFoundPage />;

  const parent =
    data?.state === "pending" ? <Link to="/inbox">Inbox</Link> : <Link to="/history">History</Link>;
  return (
    <Page title="Change" parent={data && parent} width="wide">
      <ChangeCard
        key={id}
        id={id}
        autoFocus
        onEdited={(edit) =>
          navigate({ to: "/changes/$id", params: { id: edit.id }, replace: true })
        }
      />
    </Page>
  );
}
