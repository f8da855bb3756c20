import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { isAtLeast, modelsQuery, sourcesQuery, useSession } from "@/api/workspace";
import { ErrorState } from "@/ui/states";
import { Greeting } from "./greeting";
import { welcomeQuery } from "./queries";
import type { Step } from "./setup";

const Setup = lazy(() => import("./setup"));
const Demo = lazy(() => import("./demo"));

const SKIPPED = "skipped-steps";

interface FirstStartProps {
  onAsk: (text: string) => void;
}

/** What a new chat shows: the demo, the next step of setting up, or suggested questions. */
export function FirstStart({ onAsk }: FirstStartProps) {
  return (
    <div className="space-y-6 md:px-4">
      <Suspense>
        <Content onAsk={onAsk} />
      </Suspense>
    </div>
  );
}

function Content({ onAsk }: FirstStartProps) {
  const { role } = useSession();
  const welcome = useQuery(welcomeQuery);
  const models = useQuery(modelsQuery);
  const sources = useQuery(sourcesQuery);
  const [skipped, skip] = useSkipped();

  if (!welcome.data || !models.data || !sources.data) {
    const failed = [welcome, models, sources].find(({ error }) => error);
    return failed && <ErrorState error={failed.error} onRetry={failed.refetch} />;
  }

  const { sample_company, folder } = welcome.data;
  const known = { hasModel: models.data.length > 0, sources: sources.data, onAsk };
  if (sample_company) return <Demo company={sample_company} {...known} />;

  const steps: Step[] = [];
  if (!known.hasModel && role === "owner") steps.push("model");
  if (sources.data.length === 0 && isAtLeast(role, "admin")) steps.push("folder");
  const step = steps.find((step) => !skipped.includes(step));
  if (step) return <Setup key={step} step={step} folder={folder} onSkip={() => skip(step)} />;
  return <Greeting {...known} />;
}

/** The steps that were skipped in this browser. */
function useSkipped() {
  const [skipped, setSkipped] = useState(() => localStorage.getItem(SKIPPED)?.split(",") ?? []);
  function skip(step: Step) {
    const all = [...skipped, step];
    localStorage.setItem(SKIPPED, all.join(","));
    setSkipped(all);
  }
  return [skipped, skip] as const;
}
