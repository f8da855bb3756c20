import { expect, test } from "vitest";
import type { AuditRecord } from "./queries";
import { actionLabel, actorOf, factsOf, subjectOf } from "./words";

const record: AuditRecord = {
  seq: 1,
  at: "2027-03-01T09:30:00Z",
  user: "gone",
  door: "fax",
  action: "ticket.reply_sent",
  detail: { sent_by: "u1", to: ["u1", 7], limits: { max_rows: 3 }, note: null },
  hash: "",
  names: { u1: "Mia" },
};

test("an action that the page does not know is still told in words", () => {
  expect(actionLabel(record.action)).toBe("Ticket reply sent");
  expect(factsOf(record)).toEqual({ sent_by: "Mia", to: "Mia, 7", limits: "max rows: 3" });
  expect(actorOf(record)).toBe("A deleted user");
});

test("a change whose sentence is withheld goes by its tool", () => {
  const detail = { tool: "jira_add_comment", refusal: "no-credential" };
  expect(subjectOf({ ...record, detail })).toBe("jira_add_comment: no credential");
});
