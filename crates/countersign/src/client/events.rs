//! A conversation's events, without a gap or a repeat, across restarts of the server.

use anyhow::{Context, Result};
use countersign_gate::ThreadId;
use countersign_server::api::StreamItem;
use eventsource_stream::Eventsource;
use futures::{Stream, StreamExt};
use reqwest::Method;
use tokio::time::{Duration, sleep, timeout};

use super::Api;
use super::api::RETRY_PAUSE;

/// The server sends a keep-alive every 15 seconds, so a longer silence is a dead connection.
const SILENCE: Duration = Duration::from_secs(60);

impl Api {
    /// Ends only with an error.
    pub(crate) fn events(
        &self,
        id: ThreadId,
        mut after: i64,
    ) -> impl Stream<Item = Result<StreamItem>> {
        let path = format!("/conversations/{id}/events");
        async_stream::try_stream! {
            loop {
                let mut events = Box::pin(self.connect(&path, after).await?);
                while let Some(data) = events.next().await {
                    let item = serde_json::from_str(&data).context("Cannot read the server's event")?;
                    if let StreamItem::Stored(entry) = &item {
                        after = entry.seq;
                    }
                    yield item;
                }
                sleep(RETRY_PAUSE).await;
            }
        }
    }

    /// The data of each event, until the connection ends or breaks.
    async fn connect(&self, path: &str, after: i64) -> Result<impl Stream<Item = String> + use<>> {
        let response = self.open(Method::GET, path, |it| it.header("last-event-id", after)).await?;
        let chunks = futures::stream::unfold(response, async |mut response| {
            let chunk = timeout(SILENCE, response.chunk()).await.ok()?.transpose()?;
            Some((chunk, response))
        });
        let events = chunks.eventsource();
        Ok(events.scan((), |(), event| std::future::ready(event.ok().map(|event| event.data))))
    }
}
