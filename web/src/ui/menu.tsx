import { Menu as Base } from "@base-ui/react/menu";
import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

const ITEM =
  "flex cursor-default select-none gap-2.5 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-selected data-disabled:opacity-60";

interface MenuProps {
  /** The button that opens it. */
  trigger: ReactElement;
  side?: "top" | "bottom";
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

export function Menu({ trigger, side, align = "start", className, children }: MenuProps) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align={align} sideOffset={6} collisionPadding={8}>
          <Base.Popup
            className={clsx(
              "popup max-h-(--available-height) min-w-40 max-w-(--available-width) overflow-y-auto p-1",
              className,
            )}
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  danger?: boolean;
  onClick: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onClick, children }: MenuItemProps) {
  return (
    <Base.Item onClick={onClick} className={clsx(ITEM, danger && "text-failed")}>
      <Icon className={clsx("mt-0.5", !danger && "text-muted")} />
      {children}
    </Base.Item>
  );
}

export function MenuSeparator() {
  return <Base.Separator className="-mx-1 my-1 border-t" />;
}

interface MenuChoicesProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  children: ReactNode;
}

export function MenuChoices<T>({ label, value, onChange, children }: MenuChoicesProps<T>) {
  return (
    <Base.RadioGroup value={value} onValueChange={(chosen) => onChange(chosen)}>
      <Base.GroupLabel className="px-2 py-1 text-muted text-xs">{label}</Base.GroupLabel>
      {children}
    </Base.RadioGroup>
  );
}

interface MenuChoiceProps {
  value: string;
  label: string;
  icon?: LucideIcon;
  disabled?: boolean;
  /** Shown under the label. */
  children?: ReactNode;
}

export function MenuChoice({ value, label, icon: Icon, disabled, children }: MenuChoiceProps) {
  return (
    <Base.RadioItem value={value} label={label} disabled={disabled} closeOnClick className={ITEM}>
      {Icon && <Icon className="mt-0.5 text-muted" />}
      <span className="min-w-0 flex-1">
        {label}
        {children && <span className="block text-muted text-xs">{children}</span>}
      </span>
      <Base.RadioItemIndicator keepMounted className="mt-0.5 data-unchecked:invisible">
        <Check />
      </Base.RadioItemIndicator>
    </Base.RadioItem>
  );
}
