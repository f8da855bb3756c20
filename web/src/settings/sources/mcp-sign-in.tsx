import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { LogIn, LogOut } from "lucide-react";
import { useEffect } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { sourcesQuery } from "@/api/workspace";
import { Button } from "@/ui/button";
import { Callout } from "@/ui/callout";
import { byName } from "../by-name";
import { Group } from "../group";

/** Signing in to an MCP server, which sends the browser back to this page. */
export function McpSignIn({ source: { name, signed_in } }: { source: Schemas["Source"] }) {
  const navigate = useNavigate();
  const attemptKey = `sign-in:${name}`;
  const step = useMutation({
    mutationFn: (run: () => Promise<unknown>) => run(),
    onSuccess: () => queryClient.invalidateQueries(sourcesQuery),
    meta: { showsError: true },
  });
  const { mutate } = step;

  useEffect(() => {
    const attempt = sessionStorage.getItem(attemptKey);
    if (!attempt || !new URLSearchParams(location.search).has("state")) return;
    // A code works once, so the answer is never posted again.
    sessionStorage.removeItem(attemptKey);
    const body = { attempt, url: location.href };
    mutate(() => unwrap(api.POST("/sources/{name}/sign-in", { ...byName(name), body })));
    void navigate({ to: "/settings/sources/$name", params: { name }, replace: true });
  }, [attemptKey, name, mutate, navigate]);

  async function signIn() {
    const { url, attempt } = await unwrap(api.POST("/sources/{name}/sign-in/start", byName(name)));
    sessionStorage.setItem(attemptKey, attempt);
    location.assign(url);
  }

  function signOut() {
    const params = { path: { name }, query: { of_workspace: true } };
    return unwrap(api.DELETE("/sources/{name}/credential", { params }));
  }

  return (
    <Group
      title="Sign-in"
      description={
        signed_in
          ? "Signed in. Everyone in the workspace acts as that account."
          : "For a server that uses OAuth. Everyone in the workspace will act as the account that you choose."
      }
      action={
        <Button
          icon={signed_in ? LogOut : LogIn}
          busy={step.isPending}
          onClick={() => mutate(signed_in ? signOut : signIn)}
        >
          {signed_in ? "Sign out" : "Sign in"}
        </Button>
      }
    >
      {step.error && <Callout tone="failed">{step.error.message}</Callout>}
    </Group>
  );
}
