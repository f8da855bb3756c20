use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use axum::Json;
use axum::extract::State;
use countersign_gate::{ChangeId, Description, Diff};
use countersign_store::{self as store, Principal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Change;
use crate::App;
use crate::http::{Body, Id, Path, Person, Problem, Result};

type ById = Path<Id<ChangeId>>;

pub(super) fn routes() -> ApiRouter<App> {
    let actions = [
        (
            "approve",
            post_with(approve, |route| route.summary("Approve a change, and get its outcome")),
        ),
        ("deny", post_with(deny, |route| route.summary("Deny a change"))),
        (
            "edit",
            post_with(edit, |route| route.summary("Replace a pending change with an edited one")),
        ),
        ("preview", post_with(preview, |route| route.summary("See what an edit would propose"))),
        (
            "undo",
            post_with(undo, |route| route.summary("Propose the inverse of an applied change")),
        ),
        (
            "plan-again",
            post_with(plan_again, |route| route.summary("Plan a change that did not run afresh")),
        ),
        (
            "settle",
            post_with(settle, |route| route.summary("Say what became of an unknown change")),
        ),
    ];
    actions.into_iter().fold(ApiRouter::new(), |router, (action, route)| {
        router.api_route(&format!("/changes/{{id}}/{action}"), route)
    })
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// The digest of the change that you were shown.
    pub digest: String,
    /// Also allow this conversation's other changes to the same source, now and later.
    pub allow_for_conversation: Option<bool>,
    /// Also allow this MCP client's other changes to the same source, now and for an hour.
    pub allow_for_hour: Option<bool>,
}

impl Approval {
    /// A grant of one kind is never taken for the other.
    fn allows_rest(&self, change: &store::Change) -> Result<bool> {
        let asked = [self.allow_for_conversation, self.allow_for_hour].map(|it| it == Some(true));
        match (asked, change.client()) {
            ([true, _], Some(_)) => Err(Problem::invalid(
                "This change is an MCP client's. Use `allow_for_hour`, or approve it once.",
            )),
            ([_, true], None) => Err(Problem::invalid(
                "Only an MCP client can be allowed for an hour. Approve this change once.",
            )),
            _ => Ok(asked.contains(&true)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Denial {
    /// The agent is told this.
    pub reason: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// All of the tool's arguments.
    pub arguments: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct EditPreview {
    pub summary: String,
    pub preview: Vec<Diff>,
    pub warnings: Vec<String>,
    pub undoable: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settlement {
    pub applied: bool,
}

async fn approve(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
    Body(approval): Body<Approval>,
) -> Result<Json<Change>> {
    let allow_rest = approval.allows_rest(&app.tools.visible_change(&person, id).await?)?;
    let outcome = app.tools.approve(&person, id, &approval.digest, allow_rest).await;
    let change = app.tools.audit_if_refused(&person, "approve", id, outcome).await?;
    Change::with_outcome(&app, &person, change).await.map(Json)
}

async fn deny(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
    Body(Denial { reason }): Body<Denial>,
) -> Result<Json<Change>> {
    decided(&app, &person, "deny", id, app.tools.deny(&person, id, reason.as_deref()).await).await
}

async fn edit(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
    Body(Edit { arguments }): Body<Edit>,
) -> Result<Json<Change>> {
    decided(&app, &person, "edit", id, app.tools.edit(&person, id, arguments.into()).await).await
}

async fn preview(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
    Body(Edit { arguments }): Body<Edit>,
) -> Result<Json<EditPreview>> {
    let proposal = app.tools.preview_edit(&person, id, arguments.into()).await?;
    let Description { summary, preview, warnings, undoable, .. } = proposal.description;
    Ok(Json(EditPreview { summary, preview, warnings, undoable }))
}

async fn undo(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
) -> Result<Json<Change>> {
    decided(&app, &person, "undo", id, app.tools.undo(&person, id).await).await
}

async fn plan_again(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
) -> Result<Json<Change>> {
    decided(&app, &person, "plan-again", id, app.tools.plan_again(&person, id).await).await
}

async fn settle(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): ById,
    Body(Settlement { applied }): Body<Settlement>,
) -> Result<Json<Change>> {
    decided(&app, &person, "settle", id, app.tools.settle(&person, id, applied).await).await
}

async fn decided(
    app: &App,
    person: &Principal,
    decision: &str,
    id: ChangeId,
    outcome: countersign_tools::Result<store::Change>,
) -> Result<Json<Change>> {
    let change = app.tools.audit_if_refused(person, decision, id, outcome).await?;
    Change::of(app, person, change).await.map(Json)
}
