//! The MCP clients that have been allowed for an hour.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_store::{self as store, Page, Time};
use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use crate::App;
use crate::http::{Id, Path, Person, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let list =
        get_with(list, |route| route.summary("List the MCP clients that are allowed for an hour"));
    let revoke = delete_with(revoke, |route| route.summary("Have an MCP client ask again"));
    ApiRouter::new().api_route("/client-grants", list).api_route("/client-grants/{id}", revoke)
}

#[derive(Serialize, JsonSchema)]
struct ClientGrant {
    id: Uuid,
    client: String,
    source: String,
    expires_at: Time,
}

impl From<store::ClientGrant> for ClientGrant {
    fn from(grant: store::ClientGrant) -> Self {
        let store::ClientGrant { id, client, source, expires_at, .. } = grant;
        Self { id, client, source, expires_at }
    }
}

async fn list(State(app): State<App>, Person(person): Person) -> Result<Json<Page<ClientGrant>>> {
    let grants = app.tools.client_grants(&person).await?;
    Ok(Json(Page::whole(grants.into_iter().map(ClientGrant::from).collect())))
}

async fn revoke(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): Path<Id<Uuid>>,
) -> Result<NoContent> {
    app.tools.revoke_client_grant(&person, id).await?;
    Ok(NoContent)
}
