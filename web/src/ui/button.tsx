import { Button as BaseButton } from "@base-ui/react/button";
import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "bg-accent text-white shadow-card not-data-disabled:hover:bg-accent-hover",
  secondary: "border border-line-strong bg-raised shadow-card not-data-disabled:hover:bg-subtle",
  ghost: "text-muted not-data-disabled:hover:bg-hover not-data-disabled:hover:text-ink",
  danger: "bg-failed text-surface shadow-card not-data-disabled:hover:opacity-90",
};

const SIZES = { sm: "h-7 gap-1.5 px-2", md: "h-8 gap-2 px-3" };
const SQUARE_SIZES = { sm: "size-7", md: "size-8" };

const BASE =
  "inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-md font-medium text-sm transition-colors data-disabled:cursor-default data-disabled:opacity-50";

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** The classes of a button, for a link that should look like one. */
export function buttonStyle({ variant = "secondary", size = "md" }: Look = {}) {
  return clsx(BASE, VARIANTS[variant], SIZES[size]);
}

interface ButtonProps extends ComponentProps<"button">, Look {
  icon?: LucideIcon;
  /** Ignores presses, but keeps the focus. */
  busy?: boolean;
  /** Stays reachable while disabled, so that a tooltip can give the reason. */
  focusableWhenDisabled?: boolean;
}

export function Button(props: ButtonProps) {
  const { variant, size, icon: Icon, busy, disabled, className, children, ...rest } = props;
  return (
    <BaseButton
      disabled={disabled || busy}
      focusableWhenDisabled={busy}
      className={clsx(buttonStyle({ variant, size }), className)}
      {...rest}
    >
      {Icon && (busy ? <LoaderCircle className="animate-spin" /> : <Icon />)}
      {children}
    </BaseButton>
  );
}

interface IconButtonProps extends ComponentProps<"button">, Look {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
}

export function IconButton(props: IconButtonProps) {
  const { icon: Icon, label, variant = "ghost", size = "md", className, ...rest } = props;
  return (
    <Tooltip content={label}>
      <BaseButton
        aria-label={label}
        className={clsx(BASE, VARIANTS[variant], SQUARE_SIZES[size], className)}
        {...rest}
      >
        <Icon />
      </BaseButton>
    </Tooltip>
  );
}
