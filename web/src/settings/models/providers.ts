import type { Schemas } from "@/api/client";

export const PROVIDER_LABELS: Record<Schemas["Provider"], string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  azure: "Azure OpenAI",
  gemini: "Gemini",
  openrouter: "OpenRouter",
  ollama: "Ollama",
  "openai-compatible": "OpenAI-compatible server",
};
