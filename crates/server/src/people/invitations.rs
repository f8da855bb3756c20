use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use countersign_accounts::InvitationRequest;
use countersign_gate::{InvitationId, Role, WorkspaceId};
use countersign_redact::Secret;
use countersign_store::{self as store, Page, Time, User};
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::App;
use crate::http::{Admin, Body, Id, InBrowser, Path, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let all = get_with(list, |route| route.summary("List the workspace's open invitations"))
        .post_with(create, |route| route.summary("Make an invitation link, which is shown once"));
    let revoke = delete_with(revoke, |route| route.summary("Revoke an invitation"));
    let look = post_with(look, |route| route.summary("See what an invitation link offers"));
    let accept =
        post_with(accept, |route| route.summary("Accept it with the account that you have"));
    ApiRouter::new()
        .api_route("/invitations", all)
        .api_route("/invitations/{id}", revoke)
        .api_route("/invitations/look", look)
        .api_route("/invitations/accept", accept)
}

#[derive(Serialize, JsonSchema)]
struct Invitation {
    id: InvitationId,
    /// Whom it is for.
    name: String,
    role: Role,
    workspace: String,
    workspace_id: WorkspaceId,
    inviter: User,
    expires_at: Time,
}

impl Invitation {
    async fn of(app: &App, invitation: store::Invitation) -> Result<Self> {
        let store::Invitation { id, workspace, inviter, role, name, expires_at } = invitation;
        Ok(Self {
            id,
            name,
            role,
            workspace: app.store.workspace(workspace).await?.name,
            workspace_id: workspace,
            inviter: app.store.user(inviter).await?,
            expires_at,
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct CreatedInvitation {
    #[serde(flatten)]
    invitation: Invitation,
    link: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct InvitationSecret {
    /// What follows `#` in an invitation link.
    invitation: Secret,
}

async fn list(State(app): State<App>, Admin(admin): Admin) -> Result<Json<Page<Invitation>>> {
    let open = app.store.invitations(admin.workspace).await?;
    let items = try_join_all(open.into_iter().map(|it| Invitation::of(&app, it))).await?;
    Ok(Json(Page::whole(items)))
}

async fn create(
    State(app): State<App>,
    Admin(admin): Admin,
    Body(request): Body<InvitationRequest>,
) -> Result<Json<CreatedInvitation>> {
    let (invitation, secret) = app.accounts.invite(&admin, &request).await?;
    let link = format!("{}/invitation#{}", app.url.origin().ascii_serialization(), secret.expose());
    Ok(Json(CreatedInvitation { invitation: Invitation::of(&app, invitation).await?, link }))
}

async fn revoke(
    State(app): State<App>,
    Admin(admin): Admin,
    Path(Id { id }): Path<Id<InvitationId>>,
) -> Result<NoContent> {
    app.accounts.revoke_invitation(&admin, id).await?;
    Ok(NoContent)
}

async fn look(
    State(app): State<App>,
    Body(InvitationSecret { invitation }): Body<InvitationSecret>,
) -> Result<Json<Invitation>> {
    Invitation::of(&app, app.accounts.invitation(&invitation).await?).await.map(Json)
}

async fn accept(
    State(app): State<App>,
    InBrowser(person): InBrowser,
    Body(InvitationSecret { invitation }): Body<InvitationSecret>,
) -> Result<NoContent> {
    app.accounts.accept_invitation(person.user, &invitation).await?;
    Ok(NoContent)
}
