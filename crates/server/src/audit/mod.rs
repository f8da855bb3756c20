mod export;
mod view;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::{MatchedPath, State};
use axum::http::request::Parts;
use countersign_gate::Role;
use countersign_store::{AuditCursor, AuditFilter, AuditHead, AuditReport, Page, Principal};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

pub use self::export::AuditFormat;
pub use self::view::AuditChoices;
use self::view::AuditRecord;
use crate::App;
use crate::http::{Admin, Limit, Owner, Problem, Query, Result};

pub(crate) fn routes() -> ApiRouter<App> {
    let list = get_with(list, |route| route.summary("List audit records, the newest first"));
    let choices = get_with(choices, |route| route.summary("List the values to filter records by"));
    let export =
        get_with(export::export, |route| route.summary("Download audit records, the oldest first"));
    let verify = get_with(verify, |route| route.summary("Check the audit chain"));
    ApiRouter::new()
        .api_route("/audit", list)
        .api_route("/audit/choices", choices)
        .api_route("/audit/export", export)
        .api_route("/audit/verify", verify)
}

#[derive(Deserialize, JsonSchema)]
struct Paging {
    cursor: Option<AuditCursor>,
    #[serde(default)]
    limit: Limit,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Saved {
    /// The `head` of an earlier check, which the chain must still contain.
    head: Option<AuditHead>,
}

/// Records an attempt to change something. It names the route, as the path holds the caller's text.
pub(crate) async fn refused_request(
    app: &App,
    person: &Principal,
    request: &Parts,
    refusal: &str,
) -> Result<()> {
    if request.method.is_safe() {
        return Ok(());
    }
    let path = request.extensions.get::<MatchedPath>();
    let route = path.map(|path| format!("{} {}", request.method, path.as_str()));
    let detail = json!({ "route": route, "refusal": refusal });
    Ok(app.store.audit(person.actor(), "request.refused", detail).await?)
}

/// Admins see their workspace, and the owner everything.
fn confined(viewer: &Principal, filter: AuditFilter) -> Result<AuditFilter> {
    if viewer.role == Role::Owner {
        return Ok(filter);
    }
    if filter.workspace.is_some_and(|wanted| wanted != viewer.workspace) {
        return Err(Problem::forbidden("Only the owner sees the records of other workspaces."));
    }
    Ok(AuditFilter { workspace: Some(viewer.workspace), ..filter })
}

async fn list(
    State(app): State<App>,
    Admin(viewer): Admin,
    Query(filter): Query<AuditFilter>,
    Query(Paging { cursor, limit }): Query<Paging>,
) -> Result<Json<Page<AuditRecord>>> {
    let filter = confined(&viewer, filter)?;
    let Page { items, next } = app.store.audit_page(&filter, cursor, limit.get()).await?;
    Ok(Json(Page { items: AuditRecord::all(&app.store, &viewer, items).await?, next }))
}

async fn choices(State(app): State<App>, Admin(viewer): Admin) -> Result<Json<AuditChoices>> {
    let AuditFilter { workspace, .. } = confined(&viewer, AuditFilter::default())?;
    AuditChoices::of(&app.store, workspace).await.map(Json)
}

async fn verify(
    State(app): State<App>,
    _: Owner,
    Query(Saved { head }): Query<Saved>,
) -> Result<Json<AuditReport>> {
    Ok(Json(app.store.verify_audit(head.as_ref()).await?))
}
