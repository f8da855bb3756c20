import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { buttonStyle } from "@/ui/button";
import { Door } from "./door";
import { enter, invitedBeforeSso } from "./ways-in";

async function finish() {
  const answer = new URLSearchParams(location.search);
  const [code, state] = [answer.get("code"), answer.get("state")];
  if (!code || !state) {
    // Anybody can write this address, so only a standard error code from it is shown.
    const reason = /^[a-z_]{1,40}$/.exec(answer.get("error") ?? "")?.[0] ?? "no reason given";
    throw new Error(`The provider did not sign you in (${reason}).`);
  }
  const invited = invitedBeforeSso();
  await unwrap(api.POST("/session/sso", { body: { code, state, invitation: invited?.secret } }));
  return enter(invited);
}

/** Where the provider sends the browser back to. */
export function SsoReturnPage() {
  // A code works once, so the request is never repeated.
  const { error } = useQuery({
    queryKey: ["sso-return"],
    queryFn: finish,
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (!error) return <Door title="Signing you in…" />;
  return (
    <Door title="You are not signed in" description={<span role="alert">{error.message}</span>}>
      <Link to="/sign-in" className={buttonStyle()}>
        Back to sign-in
      </Link>
    </Door>
  );
}
