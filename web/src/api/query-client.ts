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

const SIGN_IN = "/sign-in";

/** A full page load, so that nothing of the ended session stays in memory. */
export function leaveSession() {
  if (location.pathname !== SIGN_IN) location.replace(SIGN_IN);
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
