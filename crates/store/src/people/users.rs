use countersign_gate::{Role, UserId};
use schemars::JsonSchema;
use sea_orm::IntoActiveModel;
use sea_orm::entity::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::columns::label;
use crate::{Actor, Error, Result, Store, Transaction};

const FIRST_OWNER: &str = "owner";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct User {
    pub id: UserId,
    pub name: String,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "users")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    id: Uuid,
    name: String,
    created_at: DateTimeUtc,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl From<Model> for User {
    fn from(row: Model) -> Self {
        Self { id: UserId(row.id), name: row.name }
    }
}

impl Store {
    pub async fn user(&self, id: UserId) -> Result<User> {
        let found = Entity::find_by_id(id.0).one(&self.reader).await?.map(User::from);
        found.ok_or_else(|| Error::Damaged(format!("user {id} is missing")))
    }

    pub async fn user_named(&self, name: &str) -> Result<Option<User>> {
        let query = Entity::find().filter(Column::Name.eq(label(name)));
        Ok(query.one(&self.reader).await?.map(User::from))
    }

    /// The first owner. If there is none, one is made.
    pub async fn ensure_owner(&self) -> Result<UserId> {
        if let Some(owner) = self.first_owner().await? {
            return Ok(owner);
        }
        let transaction = self.begin_audited().await?;
        if let Some(owner) = self.first_owner().await? {
            return Ok(owner);
        }
        let mut name = FIRST_OWNER.to_owned();
        while self.user_named(&name).await?.is_some() {
            name.push('_');
        }
        let owner = transaction.add_user(Actor::OPERATOR, &name, Role::Owner).await?;
        transaction.commit().await?;
        Ok(owner)
    }
}

impl Transaction {
    /// Adds a user to the default workspace.
    pub async fn add_user(&self, actor: Actor, name: &str, role: Role) -> Result<UserId> {
        let id = UserId::generate();
        let row = Model { id: id.0, name: label(name), created_at: self.now };
        Entity::insert(row.into_active_model()).exec_without_returning(&self.db).await?;
        self.audit(actor, "user.added", json!({ "user": id })).await?;
        self.set_role(actor, self.store.default_workspace().await?.id, id, role).await?;
        Ok(id)
    }
}
