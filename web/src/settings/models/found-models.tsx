import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { Cpu } from "lucide-react";
import { api, type Schemas, unwrap } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { modelsQuery } from "@/api/workspace";
import { Button } from "@/ui/button";
import { Row, Rows } from "../group";
import { PROVIDER_LABELS } from "./providers";

const foundQuery = queryOptions({
  queryKey: ["found-models"],
  queryFn: async () => (await unwrap(api.GET("/found-models"))).items,
});

/** The models in the server's environment that are not configured yet. */
export function useFoundModels() {
  const configured = useQuery(modelsQuery).data ?? [];
  const isNew = (found: Schemas["FoundModel"]) =>
    !configured.some(
      ({ name, settings }) =>
        name === found.name ||
        (settings.name === found.name && settings.provider === found.provider),
    );
  return useQuery({ ...foundQuery, select: (all) => all.filter(isNew) });
}

export function FoundModels({ models }: { models: Schemas["FoundModel"][] }) {
  const adopt = useMutation({
    mutationFn: (body: Schemas["FoundModel"]) => unwrap(api.POST("/found-models", { body })),
    onSuccess: () => queryClient.invalidateQueries(modelsQuery),
    onError: () => queryClient.invalidateQueries(foundQuery),
  });
  return (
    <Rows>
      {models.map((model) => (
        <Row key={model.origin + model.name} icon={Cpu} title={model.name} detail={originOf(model)}>
          <Button
            aria-label={`Use ${model.name}`}
            busy={adopt.isPending}
            onClick={() => adopt.mutate(model)}
          >
            Use
          </Button>
        </Row>
      ))}
    </Rows>
  );
}

function originOf({ provider, origin }: Schemas["FoundModel"]) {
  return provider === "ollama" ? origin : `${PROVIDER_LABELS[provider]}, with the key in ${origin}`;
}
