import { Field, Input } from "@/ui/field";

const MIN_PASSWORD_CHARS = 12;

export function NameField({ defaultValue }: { defaultValue?: string }) {
  return (
    <Field label="Name">
      <Input
        name="name"
        required
        autoComplete="username"
        autoCapitalize="none"
        defaultValue={defaultValue}
      />
    </Field>
  );
}

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      description={`At least ${MIN_PASSWORD_CHARS} characters. A few words make a good one.`}
    >
      <Input
        name="password"
        type="password"
        required
        minLength={MIN_PASSWORD_CHARS}
        autoComplete="new-password"
      />
    </Field>
  );
}
