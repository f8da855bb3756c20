import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { toast } from "@/ui/toast";
import { hasStatus } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    mutationMeta: {
      /** The caller shows the error in place, so no toast is needed. */
      showsError?: boolean;
    };
  }
}

const NEEDS_NO_SESSION = /^\/(sign-in|invitation)(\/|$)/;
const RETURN_TO = "return-to";

/** A full page load, so that nothing of the ended session stays in memory. */
export function leaveSession(returnTo = location.href) {
  if (NEEDS_NO_SESSION.test(location.pathname)) return;
  sessionStorage.setItem(RETURN_TO, returnTo);
  location.replace("/sign-in");
}

/** Goes to the page that asked for a sign-in. It never settles, since this page is being left. */
export function enterSession() {
  location.replace(sessionStorage.getItem(RETURN_TO) ?? "/");
  sessionStorage.removeItem(RETURN_TO);
  return new Promise<never>(() => {});
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, where being offline does not matter.
    queries: {
      networkMode: "always",
      staleTime: 30_000,
      retry: (failures, error) => failures < 2 && hasStatus(error, 0, 502, 503, 504),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError(error) {
      if (hasStatus(error, 401)) leaveSession();
    },
  }),
  mutationCache: new MutationCache({
    onError(error, _variables, _context, mutation) {
      if (hasStatus(error, 401)) leaveSession();
      if (!mutation.meta?.showsError) toast.error(error.message);
    },
  }),
});
