//! Settings of the whole server. Each section's type belongs to the crate that uses it.

use countersign_gate::UserId;
use countersign_redact::Secret;
use sea_orm::IntoActiveModel;
use sea_orm::entity::prelude::*;
use sea_orm::sea_query::OnConflict;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Actor, Result, Store, Transaction};

pub trait Section: Serialize + DeserializeOwned + Default + Sync {
    const NAME: &'static str;

    /// The credentials in it, which are hidden wherever they turn up.
    fn secrets(&self) -> Vec<Secret> {
        Vec::new()
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    value: T,
    secrets: Vec<Secret>,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "settings")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    name: String,
    user_id: Uuid,
    sealed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

fn place(name: &str) -> String {
    format!("setting {name}")
}

impl Store {
    pub async fn setting<T: Section>(&self) -> Result<T> {
        match Entity::find_by_id(T::NAME).one(&self.reader).await? {
            Some(row) => Ok(self.open_section::<T>(&row)?.value),
            None => Ok(T::default()),
        }
    }

    /// The credentials in every section.
    pub async fn setting_secrets(&self) -> Result<Vec<Secret>> {
        let mut secrets = Vec::new();
        for row in Entity::find().all(&self.reader).await? {
            secrets.extend(self.open_section::<IgnoredAny>(&row)?.secrets);
        }
        Ok(secrets)
    }

    fn open_section<T: DeserializeOwned>(&self, row: &Model) -> Result<Stored<T>> {
        self.keys.cipher.open(&place(&row.name), &row.sealed)
    }
}

impl Transaction {
    pub async fn set_setting<T: Section>(
        &self,
        actor: Actor,
        user: UserId,
        value: &T,
    ) -> Result<()> {
        let stored = Stored { value, secrets: value.secrets() };
        let sealed = self.store.keys.cipher.seal(&place(T::NAME), &stored)?;
        let row = Model { name: T::NAME.to_owned(), user_id: user.0, sealed };
        let mut replace = OnConflict::column(Column::Name);
        replace.update_columns([Column::UserId, Column::Sealed]);
        let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
        insert.exec_without_returning(&self.db).await?;
        self.revise_settings().await?;
        self.audit(actor, "settings.changed", json!({ "section": T::NAME })).await
    }
}
