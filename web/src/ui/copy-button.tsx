import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./button";
import { toast } from "./toast";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1_500);
    } catch {
      toast.error("The browser did not allow copying. Select the text and copy it by hand.");
    }
  }

  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={copy}
      className="*:size-3.5"
    />
  );
}
