import { Field } from "@base-ui/react/field";
import { Switch as Base } from "@base-ui/react/switch";
import type { ReactNode } from "react";

interface SwitchProps {
  label: ReactNode;
  description?: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  /** The id of the whole row, for links to it. */
  id?: string;
}

/** A row: its words on the left, and the switch on the right. */
export function Switch({ label, description, checked, onChange, disabled, id }: SwitchProps) {
  return (
    <Field.Root id={id} disabled={disabled} className="flex items-center justify-between gap-6">
      <div>
        <Field.Label className="font-medium">{label}</Field.Label>
        {description && <Field.Description className="text-muted">{description}</Field.Description>}
      </div>
      <Base.Root
        checked={checked}
        onCheckedChange={(value) => onChange(value)}
        className="flex h-5 w-8.5 shrink-0 cursor-pointer rounded-full bg-faint p-0.5 transition-colors data-disabled:cursor-default data-checked:bg-accent data-disabled:opacity-50"
      >
        <Base.Thumb className="size-4 rounded-full bg-white shadow-card data-checked:translate-x-3.5 motion-safe:transition-transform" />
      </Base.Root>
    </Field.Root>
  );
}
