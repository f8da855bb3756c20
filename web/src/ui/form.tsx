import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Callout } from "./callout";

interface FormProps<Name extends string> {
  /** Gets the text of each named control. What it throws is shown in the form. */
  onSubmit: (values: Record<Name, string>) => Promise<unknown>;
  /** The last row, which holds the submit button. */
  actions: (busy: boolean) => ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Form<Name extends string>(props: FormProps<Name>) {
  const { onSubmit, actions, className, children } = props;
  const submit = useMutation({ mutationFn: onSubmit, gcTime: 0, meta: { showsError: true } });
  return (
    <form
      className={clsx("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        const values = Object.fromEntries(new FormData(event.currentTarget));
        if (!submit.isPending) submit.mutate(values as Record<Name, string>);
      }}
    >
      {children}
      {submit.error && (
        <Callout tone="failed" role="alert">
          {submit.error.message}
        </Callout>
      )}
      {actions(submit.isPending)}
    </form>
  );
}
