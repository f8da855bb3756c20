import { ArrowUp, MessageCircle } from "lucide-react";

interface QuestionsProps {
  questions: string[];
  onAsk: (text: string) => void;
}

export function Questions({ questions, onAsk }: QuestionsProps) {
  return (
    <ul aria-label="Suggested questions" className="space-y-2">
      {questions.map((question) => (
        <li key={question}>
          <button
            type="button"
            onClick={() => onAsk(question)}
            className="group flex w-full gap-3 rounded-lg border px-4 py-2.5 text-left hover:bg-hover"
          >
            <MessageCircle className="mt-0.5 text-muted" />
            <span className="wrap-anywhere flex-1">{question}</span>
            <ArrowUp className="mt-0.5 text-faint opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100" />
          </button>
        </li>
      ))}
    </ul>
  );
}
