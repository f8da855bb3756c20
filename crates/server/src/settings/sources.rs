use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_gate::{Effect, Kind, Mode, Role, Switches};
use countersign_store::{Page, Principal};
use countersign_tools::{Connected, SourcePatch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Checked;
use crate::App;
use crate::http::{Admin, Body, Name, Path, Person, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let one = get_with(show, |route| route.summary("Get a source"))
        .patch_with(save, |route| route.summary("Change a source, or add one by giving its kind"))
        .delete_with(remove, |route| route.summary("Remove a source"));
    let test =
        post_with(test, |route| route.summary("Test the connection, with any unsaved settings"));
    ApiRouter::new()
        .api_route(
            "/sources",
            get_with(list, |route| route.summary("List the workspace's sources")),
        )
        .api_route("/sources/{name}", one)
        .api_route("/sources/{name}/test", test)
        .api_route(
            "/source-kinds",
            get_with(kinds, |route| route.summary("List the kinds of source")),
        )
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub name: String,
    pub kind: String,
    #[serde(flatten)]
    pub switches: Switches,
    /// Whether its kind has any changes.
    pub can_write: bool,
    /// For admins only, and never with secrets.
    pub settings: Option<Map<String, Value>>,
}

#[derive(Serialize, JsonSchema)]
struct SourceKind {
    kind: &'static str,
    default_ceiling: Mode,
    can_write: bool,
    /// The JSON Schema of its settings, with a title and a description for people.
    schema: Value,
}

impl Source {
    fn of(connected: &Connected, viewer: &Principal) -> Self {
        Self {
            name: connected.source.name.clone(),
            kind: connected.source.kind.clone(),
            switches: connected.source.switches,
            can_write: can_write(&connected.kind),
            settings: (viewer.role >= Role::Admin).then(|| connected.public_settings()),
        }
    }
}

fn can_write(kind: &Kind) -> bool {
    kind.tools.iter().any(|tool| tool.effect == Effect::Change)
}

async fn kinds(State(app): State<App>, _: Person) -> Json<Page<SourceKind>> {
    let kinds = app.tools.kinds().iter().map(|kind| SourceKind {
        kind: kind.name,
        default_ceiling: kind.default_ceiling,
        can_write: can_write(kind),
        schema: kind.settings_schema.clone(),
    });
    Json(Page::whole(kinds.collect()))
}

async fn list(State(app): State<App>, Person(person): Person) -> Result<Json<Page<Source>>> {
    let catalog = app.tools.catalog().await?;
    let sources = catalog.sources(person.workspace).map(|connected| Source::of(connected, &person));
    Ok(Json(Page::whole(sources.collect())))
}

async fn show(
    State(app): State<App>,
    Person(person): Person,
    Path(Name { name }): Path<Name>,
) -> Result<Json<Source>> {
    Ok(Json(Source::of(app.tools.catalog().await?.source(person.workspace, &name)?, &person)))
}

async fn save(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Name { name }): Path<Name>,
    Body(patch): Body<SourcePatch>,
) -> Result<Json<Source>> {
    let mut transaction = app.store.begin_audited().await?;
    app.tools
        .save_source(&mut transaction, admin.actor(), admin.user, admin.workspace, &name, patch)
        .await?;
    transaction.commit().await?;
    app.tools.recheck(admin.actor(), admin.workspace, None).await?;
    show(State(app), Person(admin), Path(Name { name })).await
}

async fn remove(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Name { name }): Path<Name>,
) -> Result<NoContent> {
    let mut transaction = app.store.begin_audited().await?;
    let catalog = app.tools.catalog().await?;
    transaction
        .remove_source(admin.actor(), &catalog.source(admin.workspace, &name)?.source)
        .await?;
    transaction.commit().await?;
    app.tools.recheck(admin.actor(), admin.workspace, None).await?;
    Ok(NoContent)
}

async fn test(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Name { name }): Path<Name>,
    Body(patch): Body<SourcePatch>,
) -> Result<Json<Checked>> {
    let catalog = app.tools.catalog().await?;
    let text = app.tools.patched_source(&catalog, admin.workspace, &name, patch)?.check().await?;
    Ok(Json(Checked { text }))
}
