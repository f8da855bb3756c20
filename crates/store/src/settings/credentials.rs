//! What people, and workspaces, sign in to sources with.

use countersign_gate::{Credential, UserId, WorkspaceId};
use sea_orm::IntoActiveModel;
use sea_orm::entity::prelude::*;
use sea_orm::sea_query::OnConflict;
use serde_json::{Map, Value, json};

use crate::{Actor, Result, Source, Store, Topic, Transaction};

#[derive(Clone, PartialEq)]
pub struct Login {
    pub workspace: WorkspaceId,
    pub source: String,
    pub credential: Credential,
    /// The personal fields of the connector's settings.
    pub fields: Map<String, Value>,
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "credentials")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    workspace_id: Uuid,
    #[sea_orm(primary_key, auto_increment = false)]
    source: String,
    #[sea_orm(primary_key, auto_increment = false)]
    holder_id: Uuid,
    user_id: Uuid,
    sealed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

fn place(workspace: Uuid, source: &str, holder: Uuid) -> String {
    format!("the credential of {holder} for source {source} of {workspace}")
}

fn holder_id(workspace: WorkspaceId, credential: Credential) -> Uuid {
    match credential {
        Credential::Workspace => workspace.0,
        Credential::Personal(user) => user.0,
    }
}

impl Store {
    pub async fn logins(&self) -> Result<Vec<Login>> {
        let rows = Entity::find().all(&self.reader).await?;
        rows.into_iter().map(|row| self.login_from(row)).collect()
    }

    pub async fn workspace_login(
        &self,
        workspace: WorkspaceId,
        source: &str,
    ) -> Result<Option<Login>> {
        let row = self.workspace_row(workspace, source).await?;
        row.map(|row| self.login_from(row)).transpose()
    }

    /// Replaces the fields if they are still `old`, and says whether they were. It is for tokens
    /// that renew themselves, so it is neither audited nor a revision of the settings.
    pub async fn swap_workspace_login(
        &self,
        workspace: WorkspaceId,
        source: &str,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) -> Result<bool> {
        let Some(row) = self.workspace_row(workspace, source).await? else { return Ok(false) };
        if self.login_from(row.clone())?.fields != *old {
            return Ok(false);
        }
        let sealed = self.keys.cipher.seal(&place(workspace.0, source, row.holder_id), new)?;
        let transaction = self.begin().await?;
        let swapped = Entity::update_many()
            .col_expr(Column::Sealed, sealed.into())
            .filter(Column::WorkspaceId.eq(workspace.0))
            .filter(Column::Source.eq(source))
            .filter(Column::Sealed.eq(row.sealed))
            .exec(&transaction.db)
            .await?;
        transaction.commit().await?;
        Ok(swapped.rows_affected == 1)
    }

    async fn workspace_row(&self, workspace: WorkspaceId, source: &str) -> Result<Option<Model>> {
        let key = (workspace.0, source.to_owned(), holder_id(workspace, Credential::Workspace));
        Ok(Entity::find_by_id(key).one(&self.reader).await?)
    }

    fn login_from(&self, row: Model) -> Result<Login> {
        let place = place(row.workspace_id, &row.source, row.holder_id);
        let credential = match row.holder_id {
            holder if holder == row.workspace_id => Credential::Workspace,
            holder => Credential::Personal(UserId(holder)),
        };
        let fields = self.keys.cipher.open(&place, &row.sealed)?;
        Ok(Login {
            workspace: WorkspaceId(row.workspace_id),
            source: row.source,
            credential,
            fields,
        })
    }
}

impl Transaction {
    pub async fn put_login(&mut self, actor: Actor, user: UserId, login: &Login) -> Result<()> {
        let Login { workspace, source, credential, fields } = login;
        let holder_id = holder_id(*workspace, *credential);
        let sealed = self.store.keys.cipher.seal(&place(workspace.0, source, holder_id), fields)?;
        let row = Model {
            workspace_id: workspace.0,
            source: source.clone(),
            holder_id,
            user_id: user.0,
            sealed,
        };
        let mut replace =
            OnConflict::columns([Column::WorkspaceId, Column::Source, Column::HolderId]);
        replace.update_columns([Column::UserId, Column::Sealed]);
        let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
        insert.exec_without_returning(&self.db).await?;
        let detail = json!({ "source": source, "credential": credential });
        self.logins_changed(
            Actor { workspace: Some(*workspace), ..actor },
            "credential.saved",
            detail,
        )
        .await
    }

    /// Removes one credential of a source, or with None all of them.
    pub async fn remove_logins(
        &mut self,
        actor: Actor,
        source: &Source,
        credential: Option<Credential>,
    ) -> Result<()> {
        let mut delete = Entity::delete_many()
            .filter(Column::WorkspaceId.eq(source.workspace.0))
            .filter(Column::Source.eq(&source.name));
        if let Some(credential) = credential {
            delete = delete.filter(Column::HolderId.eq(holder_id(source.workspace, credential)));
        }
        if delete.exec(&self.db).await?.rows_affected == 0 {
            return Ok(());
        }
        let detail = json!({ "source": source.name, "credential": credential });
        self.logins_changed(
            Actor { workspace: Some(source.workspace), ..actor },
            "credential.removed",
            detail,
        )
        .await
    }

    /// Removes every credential that a person has in a workspace.
    pub async fn remove_logins_of(
        &mut self,
        actor: Actor,
        workspace: WorkspaceId,
        user: UserId,
    ) -> Result<()> {
        let theirs = Entity::delete_many()
            .filter(Column::WorkspaceId.eq(workspace.0))
            .filter(Column::HolderId.eq(user.0));
        if theirs.exec(&self.db).await?.rows_affected == 0 {
            return Ok(());
        }
        self.logins_changed(
            actor,
            "credential.removed",
            json!({ "credential": Credential::Personal(user) }),
        )
        .await
    }

    async fn logins_changed(&mut self, actor: Actor, action: &str, detail: Value) -> Result<()> {
        actor.workspace.into_iter().for_each(|workspace| self.signal(Topic::Workspace(workspace)));
        self.revise_settings().await?;
        self.audit(actor, action, detail).await
    }
}
