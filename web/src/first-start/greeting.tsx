import { Link } from "@tanstack/react-router";
import type { Schemas } from "@/api/client";
import { useSession } from "@/api/workspace";
import { buttonStyle } from "@/ui/button";
import { Callout } from "@/ui/callout";
import { Heading } from "./heading";
import { Questions } from "./questions";

interface GreetingProps {
  hasModel: boolean;
  sources: Schemas["Source"][];
  onAsk: (text: string) => void;
}

export function Greeting({ hasModel, sources, onAsk }: GreetingProps) {
  return (
    <>
      <Heading title="What can I help with?">
        Ask about your systems, or describe a change. In Ask mode, nothing changes until you allow
        it.
      </Heading>
      {hasModel ? <Questions questions={questionsAbout(sources)} onAsk={onAsk} /> : <NoModel />}
    </>
  );
}

/** Questions that suit a source of any kind. */
function questionsAbout(sources: Schemas["Source"][]) {
  const readable = sources.filter(({ read }) => read);
  const writable = readable.filter(({ write, ceiling }) => write && ceiling !== "read-only");
  return [
    ...readable.slice(0, 2).map(({ name }) => `Give me an overview of what is in ${name}.`),
    ...writable
      .slice(0, 1)
      .map(({ name }) => `Find one small mistake in ${name}, and propose a fix.`),
    "What can you read, and what can you change?",
  ];
}

function NoModel() {
  if (useSession().role !== "owner") {
    return <Callout>The agent cannot answer until an owner adds a model.</Callout>;
  }
  const link = (
    <Link to="/settings/models" className={buttonStyle({ size: "sm" })}>
      Add a model
    </Link>
  );
  return <Callout actions={link}>The agent cannot answer until it has a model.</Callout>;
}
