use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use countersign_store::AuditReport;

use crate::App;
use crate::http::{Owner, Result};

pub(crate) fn routes() -> ApiRouter<App> {
    ApiRouter::new().api_route(
        "/audit/verify",
        get_with(verify, |route| route.summary("Check the audit chain")),
    )
}

async fn verify(State(app): State<App>, _: Owner) -> Result<Json<AuditReport>> {
    Ok(Json(app.store.verify_audit().await?))
}
