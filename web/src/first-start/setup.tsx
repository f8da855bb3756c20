import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { kindsQuery } from "@/settings/sources/kinds";
import { NewSourceForm } from "@/settings/sources/new-source-form";
import { Button } from "@/ui/button";
import { Loaded } from "@/ui/states";
import { ChooseModel } from "./choose-model";
import { Heading } from "./heading";

export type Step = "model" | "folder";

interface SetupProps {
  step: Step;
  /** Where the server was started, if that is a folder to offer. */
  folder: string | null | undefined;
  onSkip: () => void;
}

export default function Setup({ step, folder, onSkip }: SetupProps) {
  const skip = (
    <Button variant="ghost" onClick={onSkip}>
      Skip
    </Button>
  );
  return step === "model" ? (
    <>
      <Progress current={0} />
      <Heading title="Choose a model">
        It does the thinking, so it sees your questions and whatever the agent reads.
      </Heading>
      <ChooseModel skip={skip} />
    </>
  ) : (
    <>
      <Progress current={1} />
      <Heading title="Add a folder">
        {folder ? "This is where Countersign was started. " : "Give the agent something to read. "}
        Other sources are in Settings.
      </Heading>
      <AddFolder folder={folder} skip={skip} />
    </>
  );
}

function Progress({ current }: { current: number }) {
  return (
    <ol aria-label="Steps" className="flex gap-5">
      {["Model", "Folder", "First answer"].map((title, index) => (
        <li
          key={title}
          aria-current={index === current ? "step" : undefined}
          className="flex items-center gap-2 font-medium not-aria-[current]:text-muted"
        >
          <span
            aria-hidden
            className={clsx(
              "grid size-5 place-items-center rounded-full text-xs",
              index === current ? "bg-accent text-white" : "bg-selected",
            )}
          >
            {index + 1}
          </span>
          {title}
        </li>
      ))}
    </ol>
  );
}

function AddFolder({ folder, skip }: Pick<SetupProps, "folder"> & { skip: ReactNode }) {
  const kind = useQuery({
    ...kindsQuery,
    select: (kinds) => kinds.find(({ kind }) => kind === "folder"),
  });
  return (
    <Loaded query={kind}>
      {(kind) => (
        <NewSourceForm
          kind={kind}
          suggested={{ name: nameOf(folder ?? ""), settings: { path: folder } }}
          withSwitches
          saveLabel="Add this folder"
          cancel={skip}
        />
      )}
    </Loaded>
  );
}

/** The folder's own name, as far as a source can have it. */
function nameOf(path: string) {
  const last = path.split(/[/\\]/).at(-1);
  const words = last?.match(/[\p{L}\p{N}_]+/gu);
  return words?.join("-").slice(0, 64) ?? "files";
}
