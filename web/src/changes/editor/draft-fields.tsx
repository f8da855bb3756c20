import { Plus, X } from "lucide-react";
import { Button, IconButton } from "@/ui/button";
import { Field, Textarea } from "@/ui/field";
import { hiddenIn, spellOut } from "../hidden-characters";
import { type Draft, type DraftField, keepLineEnds } from "./draft";

interface Editable<T> {
  value: T;
  onChange: (value: T) => void;
}

export function DraftFields({ value: draft, onChange }: Editable<Draft>) {
  if (typeof draft === "string") {
    return <TextBox label="Arguments as JSON" value={draft} onChange={onChange} />;
  }
  return draft.map((field, at) => {
    const set = (edited: DraftField) => onChange(draft.with(at, edited));
    const label = spellOut(field.name);
    return field.kind === "list" ? (
      <TextList
        key={field.name}
        label={label}
        value={field.value}
        onChange={(value) => set({ ...field, value })}
      />
    ) : (
      <TextBox
        key={field.name}
        label={label}
        value={field.value}
        onChange={(value) => set({ ...field, value })}
      />
    );
  });
}

function TextBox({ label, value, onChange }: Editable<string> & { label: string }) {
  const shown = value.replaceAll("\r\n", "\n");
  const hidden = hiddenIn(shown);
  return (
    <Field
      label={label}
      className="min-w-0 grow"
      description={hidden.length > 0 && `Holds hidden characters: ${hidden.join(", ")}`}
    >
      <Textarea
        value={shown}
        onChange={(event) => onChange(keepLineEnds(event.target.value, value))}
        rows={Math.min(shown.split("\n").length, 12)}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        className="field-sizing-content max-h-64 resize-none font-mono text-xs leading-5 [tab-size:4]"
      />
    </Field>
  );
}

function TextList({ label, value: items, onChange }: Editable<string[]> & { label: string }) {
  return (
    <div className="space-y-2">
      {items.map((item, at) => (
        <div key={at} className="flex items-start gap-1">
          <TextBox
            label={items.length > 1 ? `${label} ${at + 1}` : label}
            value={item}
            onChange={(text) => onChange(items.with(at, text))}
          />
          {items.length > 1 && (
            <IconButton
              icon={X}
              label={`Remove ${label} ${at + 1}`}
              className="mt-6.5"
              onClick={() => onChange(items.toSpliced(at, 1))}
            />
          )}
        </div>
      ))}
      <Button variant="ghost" size="sm" icon={Plus} onClick={() => onChange([...items, ""])}>
        Add to {label}
      </Button>
    </div>
  );
}
