import { useEffect, useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { byId, type Change } from "../queries";
import type { Arguments } from "./draft";

const PAUSE_MS = 300;

interface Checked {
  of?: Arguments;
  /** The latest plan that was possible. */
  plan: Schemas["EditPreview"];
  error?: string;
}

/** Plans the arguments whenever typing pauses. Nothing is stored. */
export function usePreview(original: Change, typed: Arguments | undefined) {
  const [checked, setChecked] = useState<Checked>({ of: typed, plan: original });
  const checking = typed !== undefined && typed !== checked.of;

  useEffect(() => {
    if (!checking) return;
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const request = { ...byId(original.id), body: { arguments: typed }, signal: outdated.signal };
      try {
        setChecked({ of: typed, plan: await unwrap(api.POST("/changes/{id}/preview", request)) });
      } catch (error) {
        if (outdated.signal.aborted) return;
        setChecked(({ plan }) => ({ of: typed, plan, error: (error as Error).message }));
      }
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [original.id, typed, checking]);

  return { plan: checked.plan, error: checked.error, checking };
}
