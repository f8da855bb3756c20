import { useQuery } from "@tanstack/react-query";
import { Navigate, useLocation } from "@tanstack/react-router";
import { api, hasStatus, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { sessionQuery } from "@/api/workspace";
import { CopyButton } from "@/ui/copy-button";
import { Logo } from "@/ui/logo";
import { useTitle } from "@/ui/page";

const COMMAND = "countersign open";

/** A link that was already used does no harm in a browser that is still signed in. */
async function signIn(link: string) {
  const session = () => queryClient.fetchQuery({ ...sessionQuery, staleTime: 0 });
  if (link) {
    await unwrap(api.POST("/session", { body: { link } })).catch(async (refusal) => {
      await session().catch(() => Promise.reject(refusal));
    });
  }
  return session();
}

export function SignInPage() {
  useTitle("Sign in");
  const link = useLocation({ select: (location) => location.hash });
  const { isSuccess, error } = useQuery({
    queryKey: ["sign-in", link],
    queryFn: () => signIn(link),
    gcTime: 0,
  });

  if (isSuccess) return <Navigate to="/" replace />;
  if (!error) return null;

  const refused = hasStatus(error, 401);
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <div className="w-full max-w-sm rounded-xl border bg-surface p-8 shadow-card">
        <Logo className="size-9" />
        <h1 className="mt-5 font-semibold text-lg tracking-tight">
          {link && refused ? "This link has been used, or has expired" : "Sign in to Countersign"}
        </h1>
        {refused ? (
          <Instructions />
        ) : (
          <p role="alert" className="mt-1 text-failed">
            {error.message}
          </p>
        )}
      </div>
    </main>
  );
}

function Instructions() {
  return (
    <>
      <p className="mt-1 text-muted">
        Run this on the machine where Countersign is running. It gives you a link that works once.
      </p>
      <div className="mt-5 flex items-center justify-between rounded-md border bg-subtle py-1 pr-1 pl-3">
        <code>{COMMAND}</code>
        <CopyButton text={COMMAND} label="Copy the command" />
      </div>
    </>
  );
}
