use countersign_gate::{Mode, WorkspaceId};
use sea_orm::entity::prelude::*;
use sea_orm::{DatabaseTransaction, IntoActiveModel};

use crate::{Error, Result, Store};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace {
    pub id: WorkspaceId,
    pub name: String,
    /// The mode in which new conversations start.
    pub default_mode: Mode,
}

impl Workspace {
    pub const DEFAULT_NAME: &str = "default";
}

#[derive(Clone, Debug, DeriveEntityModel)]
#[sea_orm(table_name = "workspaces")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    id: Uuid,
    name: String,
    default_mode: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

pub(crate) async fn create_default_workspace(db: &DatabaseTransaction) -> Result<()> {
    let row = Model {
        id: WorkspaceId::generate().0,
        name: Workspace::DEFAULT_NAME.to_owned(),
        default_mode: Mode::Ask.to_string(),
    };
    Entity::insert(row.into_active_model()).exec_without_returning(db).await?;
    Ok(())
}

impl Store {
    pub async fn workspace(&self, id: WorkspaceId) -> Result<Workspace> {
        let found = self.find_workspace(Column::Id.eq(id.0)).await?;
        found.ok_or_else(|| Error::Damaged(format!("workspace {id} is missing")))
    }

    pub async fn workspace_named(&self, name: &str) -> Result<Option<Workspace>> {
        self.find_workspace(Column::Name.eq(name)).await
    }

    pub async fn default_workspace(&self) -> Result<Workspace> {
        let found = self.workspace_named(Workspace::DEFAULT_NAME).await?;
        found.ok_or_else(|| Error::Damaged("the default workspace is missing".into()))
    }

    async fn find_workspace(&self, condition: Expr) -> Result<Option<Workspace>> {
        let Some(row) = Entity::find().filter(condition).one(&self.reader).await? else {
            return Ok(None);
        };
        let default_mode = row.default_mode.parse()?;
        Ok(Some(Workspace { id: WorkspaceId(row.id), name: row.name, default_mode }))
    }
}
