import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";

export const RUNBOOK = `# Order runbook

## Late deliveries
Ask the carrier first, and then write to the customer.

## Known cases
- 1017: a parcel was sent twice.
`;

const SHOP = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, address TEXT, status TEXT);
  INSERT INTO orders VALUES
    (1041, 'Noor Haddad', '3 Mill Lane, Leeds', 'shipped'),
    (1042, 'Ada Okafor', '12 Elm Street, Bristol', 'packing'),
    (1043, 'Tomas Berg', '88 Quay Road, Hull', 'new');
`;

/** A real folder, and a real SQLite database. */
export function createCompany(scratch: string) {
  const notes = join(scratch, "notes");
  const shop = join(scratch, "shop.db");

  function withShop<T>(use: (database: sqlite.Database) => T) {
    const database = new sqlite.Database(shop);
    try {
      return use(database);
    } finally {
      database.close();
    }
  }

  const company = {
    notes,
    shop,
    read: (name: string) => readFileSync(join(notes, name), "utf8"),
    write: (name: string, text: string) => writeFileSync(join(notes, name), text),
    /** Runs one statement, and gives its rows. */
    sql: (statement: string) => withShop((database) => database.all(statement)),
  };

  mkdirSync(notes);
  company.write("runbook.md", RUNBOOK);
  withShop((database) => database.exec(SHOP));
  return company;
}

export type Company = ReturnType<typeof createCompany>;
