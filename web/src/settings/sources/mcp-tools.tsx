import { useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { RefreshCw } from "lucide-react";
import { api, type Schemas, unwrap } from "@/api/client";
import { Visible } from "@/changes/visible";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { byName } from "../by-name";
import { CARD, Group, Rows } from "../group";

type Tool = Schemas["DiscoveredTool"];

/** The fingerprints of the tools that are marked as reads, by name. */
type Marks = Record<string, string>;

interface McpToolsProps {
  source: Schemas["Source"];
  onMark: (marks: Marks) => Promise<unknown>;
}

/** An MCP server's tools, each of which is a change until it is marked as a read. */
export function McpTools({ source, onMark }: McpToolsProps) {
  const { reads, ...connection } = source.settings ?? {};
  const tools = useQuery({
    // Not under "sources", or every update in the workspace would ask the server again.
    queryKey: ["mcp-tools", source.name, source.signed_in, connection],
    queryFn: () => unwrap(api.GET("/sources/{name}/tools", byName(source.name))),
  });
  const save = useMutation({ mutationFn: onMark, scope: { id: "marks" } });
  const marks = save.isPending ? save.variables : ((reads ?? {}) as Marks);

  function mark({ name, fingerprint }: Tool, asRead: boolean) {
    const { [name]: _, ...others } = marks;
    save.mutate(asRead ? { ...others, [name]: fingerprint } : others);
  }

  return (
    <Group
      title="Tools"
      description="A read runs without asking, so mark only tools that you know change nothing. Descriptions and hints are the server's own word."
      action={
        <Button icon={RefreshCw} busy={tools.isFetching} onClick={() => tools.refetch()}>
          Refresh
        </Button>
      }
    >
      <Loaded query={tools}>
        {({ items }) =>
          items.length === 0 ? (
            <p className={clsx(CARD, "px-4 py-3 text-muted")}>This server has no tools.</p>
          ) : (
            <Rows>
              {items.map((tool) => (
                <ToolRow
                  key={tool.name}
                  tool={tool}
                  marked={Object.hasOwn(marks, tool.name) ? marks[tool.name] : undefined}
                  onMark={(asRead) => mark(tool, asRead)}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Group>
  );
}

interface ToolRowProps {
  tool: Tool;
  /** Its fingerprint when it was marked as a read. */
  marked?: string;
  onMark: (asRead: boolean) => void;
}

function ToolRow({ tool, marked, onMark }: ToolRowProps) {
  const isRead = marked === tool.fingerprint;
  return (
    <li className="flex items-start justify-between gap-4 px-4 py-3">
      <div className="wrap-anywhere min-w-0 flex-1 space-y-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 className="font-medium font-mono">
            <Visible text={tool.name} />
          </h3>
          <Hint tool={tool} />
        </div>
        <p className="whitespace-pre-wrap text-muted">
          <Visible text={tool.description} />
        </p>
        {marked && !isRead && (
          <p className="text-waiting">
            The server changed this tool after it was marked as a read, so it is a change again.
          </p>
        )}
        <details className="text-muted text-xs">
          <summary className="w-fit cursor-pointer py-1">Arguments and fingerprint</summary>
          <pre className="whitespace-pre-wrap rounded-md bg-subtle p-2">
            <Visible text={JSON.stringify(tool.schema, null, 2)} />
          </pre>
          <p className="mt-1">
            Fingerprint: <code className="select-all">{tool.fingerprint}</code>
          </p>
        </details>
      </div>
      <Select
        aria-label={`Treat ${tool.name} as`}
        value={isRead ? "read" : "change"}
        onChange={(event) => onMark(event.target.value === "read")}
        className="shrink-0"
      >
        <option value="change">Change</option>
        <option value="read">Read</option>
      </Select>
    </li>
  );
}

function Hint({ tool }: { tool: Tool }) {
  if (tool.read_only_hint) return <Badge>Hint: only reads</Badge>;
  if (tool.destructive_hint) return <Badge tone="waiting">Hint: destructive</Badge>;
  if (tool.read_only_hint === false || tool.destructive_hint === false) {
    return <Badge>Hint: writes</Badge>;
  }
  return null;
}
