import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FoundModels, useFoundModels } from "@/settings/models/found-models";
import { ModelForm } from "@/settings/models/model-form";
import { Button } from "@/ui/button";
import { Loaded } from "@/ui/states";

interface ChooseModelProps {
  /** Keeps the form behind a button, even if no model was found. */
  folded?: boolean;
  /** A button that goes on without a model. */
  skip?: ReactNode;
}

export function ChooseModel({ folded, skip }: ChooseModelProps) {
  const [entering, setEntering] = useState(false);
  const back = <Button onClick={() => setEntering(false)}>Back</Button>;
  return (
    <Loaded query={useFoundModels()}>
      {(found) =>
        entering || (found.length === 0 && !folded) ? (
          <div className="outline-none" ref={entering ? focusForm : undefined} tabIndex={-1}>
            <ModelForm cancel={entering ? back : skip} />
          </div>
        ) : (
          <div className="space-y-3">
            {found.length > 0 && <FoundModels models={found} />}
            <div className="flex flex-wrap items-center gap-3">
              <Button icon={KeyRound} onClick={() => setEntering(true)}>
                {found.length > 0 ? "Enter another model" : "Add a model"}
              </Button>
              <p className="grow text-muted text-xs">
                {found.length > 0 && "Nothing is sent to a model until you use it."}
              </p>
              {skip}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

function focusForm(form: HTMLElement | null) {
  form?.focus();
}
