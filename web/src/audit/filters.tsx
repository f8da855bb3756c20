import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Field, Input, Select } from "@/ui/field";
import { choicesQuery } from "./queries";
import type { Search } from "./search";
import { actionLabel, doorLabel, plainWords } from "./words";

type Option = [value: string, label: string];

interface FiltersProps {
  search: Search;
  onChange: (changed: Search) => void;
}

export function Filters({ search, onChange }: FiltersProps) {
  const { data } = useQuery(choicesQuery);
  const workspaces = Object.entries(data?.workspaces ?? {});
  const actions = data?.actions ?? [];
  const kinds = [...new Set(actions.map(kindOf))];
  const bind = (name: keyof Search) => ({
    value: search[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ [name]: target.value || undefined }),
  });
  const choice = (name: keyof Search, label: string, any: string, options: Option[]) => (
    <Filter label={label}>
      <Select {...bind(name)}>
        <option value="">{any}</option>
        <Options options={options} chosen={search[name]} />
      </Select>
    </Filter>
  );

  return (
    <search aria-label="Filters" className="grid grid-cols-2 gap-3 sm:grid-cols-3">
      {choice("user", "Person", "Anyone", Object.entries(data?.users ?? {}))}
      <Filter label="Action">
        <Select {...bind("action")}>
          <option value="">Any action</option>
          {kinds.map((kind) => (
            <Kind key={kind} kind={kind} actions={actions.filter((it) => kindOf(it) === kind)} />
          ))}
          {search.action && ![...kinds, ...actions].includes(search.action) && (
            <option value={search.action}>{actionLabel(search.action)}</option>
          )}
        </Select>
      </Filter>
      {choice("source", "Source", "Any source", data?.sources.map((it) => [it, it]) ?? [])}
      {choice("door", "Door", "Any door", data?.doors.map((it) => [it, doorLabel(it)]) ?? [])}
      <Filter label="From">
        <Day {...bind("from")} />
      </Filter>
      <Filter label="To">
        <Day {...bind("to")} />
      </Filter>
      {(workspaces.length > 1 || search.workspace) &&
        choice("workspace", "Workspace", "Every workspace", workspaces)}
    </search>
  );
}

const kindOf = (action: string) => action.replace(/\..*/, "");

function Filter({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Field label={<span className="text-muted text-xs">{label}</span>} className="min-w-0 gap-1!">
      {children}
    </Field>
  );
}

/** A value from the URL is shown even if no record has it. */
function Options({ options, chosen }: { options: Option[]; chosen?: string }) {
  const sorted = options.toSorted(([, one], [, other]) => one.localeCompare(other));
  if (chosen && !options.some(([value]) => value === chosen)) sorted.push([chosen, chosen]);
  return sorted.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

function Kind({ kind, actions }: { kind: string; actions: string[] }) {
  return (
    <optgroup label={plainWords(kind)}>
      <option value={kind}>{plainWords(kind)}: all</option>
      <Options options={actions.map((action) => [action, actionLabel(action)])} />
    </optgroup>
  );
}

interface DayProps {
  value: string;
  onChange: (event: { target: { value: string } }) => void;
}

/** The URL follows a keystroke a moment later, and must not reset a date that is half typed. */
function Day({ value, onChange }: DayProps) {
  const show = (input: HTMLInputElement | null) => {
    if (input && input !== document.activeElement) input.value = value;
  };
  return <Input type="date" max="9999-12-31" ref={show} onChange={onChange} />;
}
