//! Signing in to a source. The browser comes back to the source's page, which posts the answer.

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_gate::Departure;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::App;
use crate::http::{Admin, Body, Name, Path, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let begin = post_with(begin, |route| route.summary("Start signing in to an MCP server"));
    let finish = post_with(finish, |route| route.summary("Finish it, for the whole workspace"));
    ApiRouter::new()
        .api_route("/sources/{name}/sign-in/start", begin)
        .api_route("/sources/{name}/sign-in", finish)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SourceSignInAnswer {
    attempt: String,
    /// The address that the browser was sent back to.
    url: Url,
}

async fn begin(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Name { name }): Path<Name>,
) -> Result<Json<Departure>> {
    let mut page = Url::clone(&app.url);
    page.set_path(&format!("/settings/sources/{name}"));
    Ok(Json(app.tools.begin_sign_in(&admin, &name, page.as_str()).await?))
}

async fn finish(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Name { name }): Path<Name>,
    Body(SourceSignInAnswer { attempt, url }): Body<SourceSignInAnswer>,
) -> Result<NoContent> {
    app.tools.finish_sign_in(&admin, &name, &attempt, url.as_str()).await?;
    Ok(NoContent)
}
