use std::time::Duration;

use countersign_gate::{ChangeId, Consent, Credential, Diff, Hold, State, ThreadId};
use countersign_store::{self as store, Origin, Principal, Time, User};
use countersign_tools::Abilities;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::App;
use crate::http::Result;

/// How long a request waits for the outcome of a change that it has let run.
const PATIENCE: Duration = Duration::from_secs(10);

/// A change without its card, for lists.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeSummary {
    pub id: ChangeId,
    pub state: State,
    pub tool: String,
    pub source: String,
    /// One plain sentence.
    pub summary: String,
    /// Covers everything that will run. An approval names it.
    pub digest: String,
    pub undoable: bool,
    pub credential: Credential,
    pub origin: Origin,
    /// Why it waited for a person, if it did.
    pub hold: Option<Hold>,
    pub consent: Option<Consent>,
    pub asker: User,
    /// Who approved, denied or edited it.
    pub decider: Option<User>,
    pub conversation: Option<ThreadId>,
    pub successor: Option<Successor>,
    pub receipt: Option<Receipt>,
    /// Why it was not applied.
    pub reason: Option<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub expires_at: Time,
}

/// The latest change that edits this one, undoes it or plans it again.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Successor {
    pub id: ChangeId,
    pub state: State,
}

/// What was read back after applying.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub summary: String,
    /// How the result differs from the plan, if it does.
    pub differs: Option<String>,
}

/// A change with its card. Secrets are masked.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    #[serde(flatten)]
    pub head: ChangeSummary,
    pub arguments: Value,
    pub preview: Vec<Diff>,
    /// Effects that the preview does not show.
    pub warnings: Vec<String>,
    pub can: Abilities,
}

impl ChangeSummary {
    pub(super) async fn of(app: &App, change: &store::Change) -> Result<Self> {
        let draft = &change.draft;
        let decider = match change.decider {
            Some(id) => Some(app.store.user(id).await?),
            None => None,
        };
        let successor = match change.successor {
            Some(id) => Some(Successor { id, state: app.tools.stored(id).await?.state }),
            None => None,
        };
        Ok(Self {
            id: change.id,
            state: change.state,
            tool: change.tool.clone(),
            source: draft.source.clone(),
            summary: change.summary.clone(),
            digest: change.digest.clone(),
            undoable: change.undoable,
            credential: draft.credential,
            origin: draft.origin,
            hold: draft.hold,
            consent: change.consent,
            asker: app.store.user(draft.asker).await?,
            decider,
            conversation: change.thread(),
            successor,
            receipt: change
                .receipt()
                .cloned()
                .map(|found| Receipt { summary: found.summary, differs: found.differs }),
            reason: change.reason().map(str::to_owned),
            created_at: change.created_at,
            updated_at: change.updated_at,
            expires_at: draft.expires_at,
        })
    }
}

impl Change {
    pub(super) async fn of(app: &App, viewer: &Principal, change: store::Change) -> Result<Self> {
        let proposal = app.store.proposal(&change).await?;
        Ok(Self {
            head: ChangeSummary::of(app, &change).await?,
            arguments: app.tools.catalog().await?.redactor.redact_json(&proposal.arguments),
            preview: proposal.description.preview,
            warnings: proposal.description.warnings,
            can: app.tools.abilities(viewer, &change).await?,
        })
    }

    /// If the change is with the worker, its outcome is worth a short wait.
    pub(crate) async fn with_outcome(
        app: &App,
        viewer: &Principal,
        change: store::Change,
    ) -> Result<Self> {
        Self::of(app, viewer, app.tools.outcome(change.id, PATIENCE).await?).await
    }
}
