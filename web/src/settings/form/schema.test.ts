import { expect, test } from "vitest";
import { fieldsOf, type Schema } from "./schema";
import { draftOf, valuesOf } from "./values";

const documented = [{ const: "cloud", title: "In the cloud" }, { enum: ["data-center"] }];

/** Each shape in which a Rust settings type describes a field. */
const SCHEMA: Schema = {
  required: ["url", "token"],
  properties: {
    url: { type: "string", format: "uri", title: "Address" },
    token: { type: "string", format: "password" },
    ca_file: { type: ["string", "null"], format: "path" },
    note: { type: ["string", "null"] },
    port: { type: "integer", format: "uint16", default: 389 },
    ratio: { type: ["number", "null"] },
    verify: { type: "boolean", default: true },
    paged: { type: ["boolean", "null"] },
    region: { type: ["string", "null"], enum: ["eu", null] },
    edition: { title: "Edition", anyOf: [{ oneOf: documented }, { type: "null" }] },
    projects: { type: "array", items: { type: "string" }, default: [] },
    headers: { type: "object" },
  },
};

const fields = fieldsOf(SCHEMA);

test("each property gets a label and a control that suits it", () => {
  expect(fields.map(({ label, control }) => `${label}: ${control}`)).toEqual([
    "Address: url",
    "Token: secret",
    "Ca file: path",
    "Note: text",
    "Port: integer",
    "Ratio: number",
    "Verify: switch",
    "Paged: choice",
    "Region: choice",
    "Edition: choice",
    "Projects: list",
    "Headers: json",
  ]);
  expect(fields.flatMap(({ choices = [] }) => choices.map(({ label }) => label))).toEqual([
    "Yes",
    "No",
    "Eu",
    "In the cloud",
    "Data center",
  ]);
});

test("saved values come back unchanged from a form that nobody edits", () => {
  const saved = {
    url: "https://example.com/",
    ca_file: "/etc/ca.pem",
    note: "007",
    port: 0,
    ratio: 0.5,
    verify: false,
    paged: false,
    region: "eu",
    edition: "data-center",
    projects: ["OPS", "two words"],
    headers: { team: "ops" },
  };
  expect(valuesOf(fields, draftOf(fields, saved))).toEqual(saved);
});

test("an empty form gives the defaults, clears the rest, and leaves a secret alone", () => {
  const values = Object.entries(valuesOf(fields, draftOf(fields, {})));
  expect(values.filter(([, value]) => value !== null)).toEqual([
    ["port", 389],
    ["verify", true],
  ]);
});

test("pasted text loses its stray spaces and blank lines", () => {
  const values = valuesOf(fields, { token: " abc\n", projects: " OPS \r\n\r\nIT\n" });
  expect([values.token, values.projects]).toEqual(["abc", ["OPS", "IT"]]);
});

test("JSON that does not parse is refused, with the name of its field", () => {
  expect(() => valuesOf(fields, { headers: "{team" })).toThrow(/^Headers must be JSON\./);
});
