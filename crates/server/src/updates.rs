//! Tells an open page when to load its lists again.

use std::time::Duration;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use async_stream::try_stream;
use axum::extract::State;
use countersign_gate::State::Pending;
use countersign_store::{ChangeFilter, Topic};
use countersign_tools::Tools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::App;
use crate::http::{EventStream, Person};

/// A busy workspace sends no more than one update in this time.
const SPACING: Duration = Duration::from_millis(200);

pub(crate) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route("/updates", get_with(updates, |route| route.summary("Follow the workspace")))
}

/// Sent at once, and then whenever a change, a conversation or a source may be different.
#[derive(Serialize, JsonSchema)]
struct Update {
    /// How many changes wait in this person's inbox.
    pending: u64,
}

async fn updates(State(app): State<App>, Person(person): Person) -> EventStream<Update> {
    let store = app.store.clone();
    let inbox = ChangeFilter { states: vec![Pending], ..Tools::visible_changes(&person) };
    let mut signals = store.subscribe(Topic::Workspace(person.workspace));
    let updates = try_stream! {
        loop {
            yield (None, Update { pending: store.count_changes(&inbox).await? });
            tokio::time::sleep(SPACING).await;
            signals.next().await;
        }
    };
    EventStream::new(&app, person, updates)
}
