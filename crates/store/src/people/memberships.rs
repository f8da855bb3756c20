use countersign_gate::{Member, Role, UserId, WorkspaceId};
use sea_orm::entity::prelude::*;
use sea_orm::sea_query::OnConflict;
use sea_orm::{IntoActiveModel, QueryOrder};
use serde_json::json;

use crate::{Actor, Result, Store, Transaction};

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "memberships")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    workspace_id: Uuid,
    #[sea_orm(primary_key, auto_increment = false)]
    user_id: Uuid,
    role: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Store {
    pub async fn member(&self, workspace: WorkspaceId, user: UserId) -> Result<Option<Member>> {
        let row = Entity::find_by_id((workspace.0, user.0)).one(&self.reader).await?;
        row.map(|row| Ok(Member { id: user, role: row.role.parse()? })).transpose()
    }

    pub(super) async fn first_owner(&self) -> Result<Option<UserId>> {
        let owners = Entity::find().filter(Column::Role.eq(Role::Owner.to_string()));
        let first = owners.order_by_asc(Column::UserId).one(&self.reader).await?;
        Ok(first.map(|row| UserId(row.user_id)))
    }
}

impl Transaction {
    pub async fn set_role(
        &self,
        actor: Actor,
        workspace: WorkspaceId,
        user: UserId,
        role: Role,
    ) -> Result<()> {
        let row = Model { workspace_id: workspace.0, user_id: user.0, role: role.to_string() };
        let mut replace = OnConflict::columns([Column::WorkspaceId, Column::UserId]);
        replace.update_column(Column::Role);
        let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
        insert.exec_without_returning(&self.db).await?;
        let actor = Actor { workspace: Some(workspace), ..actor };
        self.audit(actor, "role.set", json!({ "user": user, "role": role })).await
    }
}
