import { useSuspenseQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useSession, workspacesQuery } from "@/api/workspace";
import { Button, IconButton } from "@/ui/button";
import { Input, Select } from "@/ui/field";
import { Options } from "../options";
import { WORKSPACE_ROLES } from "../people/roles";

export type Rule = Schemas["GroupRole"] & { key: number };

interface GroupRolesProps {
  rules: Rule[];
  onChange: (rules: Rule[]) => void;
}

export function GroupRoles({ rules, onChange }: GroupRolesProps) {
  const { workspace } = useSession();

  function add() {
    const key = (rules.at(-1)?.key ?? 0) + 1;
    onChange([...rules, { key, group: "", workspace, role: "member" }]);
  }

  return (
    <fieldset className="space-y-2">
      <legend className="mb-0 font-medium">Roles from groups</legend>
      <p className="text-muted text-xs">
        They are set at each sign-in, so leaving a group loses its role. Somebody in none of these
        groups needs an invitation.
      </p>
      {rules.map((rule) => (
        <RuleRow
          key={rule.key}
          rule={rule}
          onChange={(edit) => onChange(rules.map((it) => (it === rule ? { ...it, ...edit } : it)))}
          onRemove={() => onChange(rules.filter((it) => it !== rule))}
        />
      ))}
      <Button icon={Plus} size="sm" onClick={add}>
        Add a group
      </Button>
    </fieldset>
  );
}

interface RuleRowProps {
  rule: Rule;
  onChange: (edit: Partial<Rule>) => void;
  onRemove: () => void;
}

function RuleRow({ rule, onChange, onRemove }: RuleRowProps) {
  const workspaces = useSuspenseQuery(workspacesQuery).data;
  return (
    <div className="flex items-center gap-2 max-sm:flex-wrap max-sm:py-1.5">
      <Input
        aria-label="Group"
        placeholder="Group"
        required
        value={rule.group}
        onChange={(event) => onChange({ group: event.target.value })}
        className="min-w-0"
      />
      <Select
        aria-label="Role"
        value={rule.role}
        onChange={(event) => onChange({ role: event.target.value as Rule["role"] })}
        className="w-32 shrink-0"
      >
        <Options of={WORKSPACE_ROLES} />
      </Select>
      {workspaces.length > 1 && (
        <>
          <span className="text-muted">in</span>
          <Select
            aria-label="Workspace"
            value={rule.workspace}
            onChange={(event) => onChange({ workspace: event.target.value })}
            className="max-sm:flex-1 sm:w-40 sm:shrink-0"
          >
            {workspaces.map(({ id, name }) => (
              <option key={id} value={name}>
                {name}
              </option>
            ))}
          </Select>
        </>
      )}
      <IconButton icon={X} label={`Remove the group ${rule.group}`} onClick={onRemove} />
    </div>
  );
}
