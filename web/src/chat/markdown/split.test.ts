import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { splitMarkdown } from "./split";

const render = (text: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text));

test("paragraphs are pieces of their own", () => {
  expect(splitMarkdown("One.\n\nTwo.\n\n# Three")).toEqual(["One.\n", "Two.\n", "# Three"]);
});

test.each([
  ["a blank line in code", "Run:\n\n```sh\nls\n\n# rotate logs\n```\n\nDone."],
  ["a fence inside a longer one", "````md\n```\n\ntext\n```\n\nmore\n````\n\nDone."],
  ["a fence of tildes", "~~~\n```\n\ntext\n~~~\n\nDone."],
  ["an indented fence inside code", "```md\n    ```\n\ntext\n```\n\nDone."],
  ["a loose list", "1. One\n\n2. Two\n\n   More\n\nDone."],
  ["code in a list", "- ```sh\n  ls\n  ```\n\nThen:\n\n```\na\n\nb\n```"],
  ["inline code in three backticks", "```a``` b\n\n```\na\n\nb\n```"],
  ["a table", "| a | b |\n|---|---|\n| 1 | 2 |\n\nDone."],
  ["a link defined later", "See [this].\n\n[this]: https://example.com"],
])("%s reads the same in pieces as whole", (_, text) => {
  expect(splitMarkdown(text).map(render).join("\n")).toBe(render(text));
});
