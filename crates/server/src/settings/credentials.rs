//! A person's own credential for a source, and the workspace's.

use aide::axum::ApiRouter;
use aide::axum::routing::{post_with, put_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_gate::{Credential, Field, Role};
use countersign_store::Principal;
use countersign_tools::{SourcePatch, SourceTarget};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Checked;
use super::sources::own;
use crate::App;
use crate::http::{Body, Name, Path, Person, Problem, Query, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let one = put_with(save, |route| route.summary("Save a credential for a source"))
        .delete_with(remove, |route| route.summary("Remove it"));
    let test = post_with(test, |route| route.summary("Test it, with any unsaved fields"));
    ApiRouter::new()
        .api_route("/sources/{name}/credential", one)
        .api_route("/sources/{name}/credential/test", test)
}

#[derive(Deserialize, JsonSchema)]
struct Whose {
    /// The workspace's credential instead of your own. Chat and API calls never use it.
    #[serde(default)]
    of_workspace: bool,
}

/// The fields of the source's settings that are marked `x-personal`. Those left out stay as saved.
type Fields = Map<String, Value>;

impl Whose {
    fn target<'a>(&self, person: &Principal, name: &'a str) -> Result<SourceTarget<'a>> {
        match self.of_workspace {
            false => Ok(own(person, name)),
            true if person.role < Role::Admin => {
                Err(Problem::forbidden("The workspace's credential is for admins to set."))
            }
            true => Ok(SourceTarget { credential: Credential::Workspace, ..own(person, name) }),
        }
    }
}

async fn patch_of(app: &App, target: SourceTarget<'_>, settings: Fields) -> Result<SourcePatch> {
    let catalog = app.tools.catalog().await?;
    let kind = &catalog.source(target.workspace, target.name)?.kind;
    let personal: Vec<_> = kind.fields(Field::Personal).collect();
    if personal.is_empty() {
        return Err(Problem::invalid("This source takes no personal credentials."));
    }
    if settings.keys().any(|name| !personal.contains(&name.as_str())) {
        return Err(Problem::invalid(format!(
            "A credential has only these fields: {}.",
            personal.join(", ")
        )));
    }
    Ok(SourcePatch { settings, ..SourcePatch::default() })
}

async fn save(
    State(app): State<App>,
    Person(person): Person,
    Path(Name { name }): Path<Name>,
    Query(whose): Query<Whose>,
    Body(fields): Body<Fields>,
) -> Result<NoContent> {
    let target = whose.target(&person, &name)?;
    let mut transaction = app.store.begin_audited().await?;
    let patch = patch_of(&app, target, fields).await?;
    app.tools.save_source(&mut transaction, person.actor(), person.user, target, patch).await?;
    transaction.commit().await?;
    Ok(NoContent)
}

async fn remove(
    State(app): State<App>,
    Person(person): Person,
    Path(Name { name }): Path<Name>,
    Query(whose): Query<Whose>,
) -> Result<NoContent> {
    let SourceTarget { workspace, credential, .. } = whose.target(&person, &name)?;
    let mut transaction = app.store.begin_audited().await?;
    let catalog = app.tools.catalog().await?;
    transaction
        .remove_logins(person.actor(), &catalog.source(workspace, &name)?.source, Some(credential))
        .await?;
    transaction.commit().await?;
    app.tools.recheck(person.actor(), workspace, None).await?;
    Ok(NoContent)
}

async fn test(
    State(app): State<App>,
    Person(person): Person,
    Path(Name { name }): Path<Name>,
    Query(whose): Query<Whose>,
    Body(fields): Body<Fields>,
) -> Result<Json<Checked>> {
    let target = whose.target(&person, &name)?;
    let patch = patch_of(&app, target, fields).await?;
    let patched = app.tools.patched_source(&*app.tools.catalog().await?, target, patch)?;
    Ok(Json(Checked { text: patched.check(target.credential).await? }))
}
