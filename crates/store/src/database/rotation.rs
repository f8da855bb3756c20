//! Key rotation: one transaction, before whose commit the new key is on disk.

use std::sync::Arc;

use sea_orm::{ConnectionTrait, DbBackend, Statement};
use serde_json::json;

use super::relay;
use crate::keys::Keys;
use crate::{Actor, Error, MasterKey, Result, Store, Transaction};

/// These can be large and hold no configured credential, so their rows stay under the key of their
/// time. Any other table's `sealed` column is sealed anew, without anyone remembering to list it.
const HISTORY: [&str; 4] = ["attachments", "changes", "events", "proposals"];

impl Store {
    /// Seals the credentials, and everything that is stored from now on, under a new key. Gives the
    /// store that has that key: any other handle on it can no longer change or decide anything.
    pub async fn rotate_key(&self, file: &MasterKey) -> Result<Self> {
        let mut transaction = self.begin_audited().await?;
        if relay::has_other_nodes(&transaction.db).await? {
            return Err(Error::InUse);
        }
        let ring = self.keys.ring.extended(transaction.next_audit_record().await?)?;
        let rotated = Self { keys: Arc::new(Keys::new(ring)?), ..self.clone() };
        transaction.store = rotated.clone();
        transaction.require_current_keys().await?;
        for table in transaction.tables_of_credentials().await? {
            transaction.reseal(&table).await?;
        }
        let detail = json!({ "rotation": rotated.keys.rotations() });
        transaction.audit(Actor::OPERATOR, "key.rotated", detail).await?;

        file.add_key()?;
        transaction.save_keyring(file).await?;
        transaction.commit().await?;
        Ok(rotated)
    }
}

impl Transaction {
    async fn tables_of_credentials(&self) -> Result<Vec<String>> {
        let backend = self.db.get_database_backend();
        let sql = if backend == DbBackend::Postgres {
            "SELECT CAST(table_name AS text) FROM information_schema.columns
             WHERE table_schema = current_schema() AND column_name = 'sealed'"
        } else {
            "SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
             WHERE columns.name = 'sealed'"
        };
        let rows = self.db.query_all_raw(Statement::from_string(backend, sql)).await?;
        let tables = rows.iter().map(|row| row.try_get_by_index(0));
        let mut tables: Vec<String> = tables.collect::<Result<_, _>>()?;
        tables.retain(|table| table != "installation" && !HISTORY.contains(&table.as_str()));
        Ok(tables)
    }

    async fn reseal(&self, table: &str) -> Result<()> {
        let backend = self.db.get_database_backend();
        let (id, id_type, lock) = match backend {
            DbBackend::Postgres => ("ctid", "tid", "FOR UPDATE"),
            _ => ("rowid", "integer", ""),
        };
        let select = format!(
            r#"SELECT CAST({id} AS text), sealed FROM "{table}" WHERE sealed IS NOT NULL {lock}"#
        );
        let update =
            format!(r#"UPDATE "{table}" SET sealed = $1 WHERE {id} = CAST($2 AS {id_type})"#);
        let what = format!("a row of {table}");
        for row in self.db.query_all_raw(Statement::from_string(backend, select)).await? {
            let (id, sealed): (String, Vec<u8>) = row.try_get_many_by_index()?;
            let values = [self.store.keys.cipher.reseal(&what, &sealed)?.into(), id.into()];
            self.db.execute_raw(Statement::from_sql_and_values(backend, &update, values)).await?;
        }
        Ok(())
    }
}
