//! Splits a streamed response into its JSON documents, within limits of time and size.

use std::io;
use std::time::Duration;

use bytes::Bytes;
use countersign_net::root_cause;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::Response;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, Take};
use tokio::time::timeout;
use tokio_util::io::StreamReader;

use crate::{Cause, Error};

const MAX_REPLY_BYTES: u64 = 128 << 20;
const MAX_ERROR_BYTES: u64 = 64 << 10;
const DRAIN_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(crate) enum Framing {
    ServerSentEvents,
    JsonLines,
}

pub(crate) struct Body {
    reader: Take<StreamReader<BoxStream<'static, io::Result<Bytes>>, Bytes>>,
    patience: Duration,
    line: String,
    stray: String,
}

impl Body {
    pub(crate) fn new(response: Response, patience: Duration) -> Self {
        let bytes = response.bytes_stream().map_err(io::Error::other).boxed();
        let reader = StreamReader::new(bytes).take(MAX_REPLY_BYTES);
        Self { reader, patience, line: String::new(), stray: String::new() }
    }

    pub(crate) async fn next_document(
        &mut self,
        framing: Framing,
    ) -> Result<Option<String>, Error> {
        let mut document = String::new();
        while self.read_line().await? {
            let line = self.line.trim_start_matches('\u{feff}').trim();
            match (framing, line.split_once(':')) {
                _ if line.is_empty() && document.is_empty() => {}
                _ if line.is_empty() => break,
                (Framing::JsonLines, _) => return Ok(Some(line.to_owned())),
                (_, Some(("data", data))) => document.push_str(data.trim_start()),
                (_, Some(("" | "event" | "id" | "retry", _))) => {}
                _ => self.stray.push_str(&self.line),
            }
        }
        Ok(Some(document).filter(|document| !document.is_empty()))
    }

    /// What arrived that was no part of an event: an error document, or somebody's web page.
    pub(crate) fn stray_text(&self) -> &str {
        self.stray.trim()
    }

    /// Reads to the end, so that the connection can be used again.
    pub(crate) async fn drain(mut self) {
        let rest = async { while let Ok(true) = self.read_line().await {} };
        timeout(DRAIN_TIMEOUT, rest).await.ok();
    }

    /// As much of an error response as arrives.
    pub(crate) async fn error_text(mut self) -> String {
        let mut bytes = Vec::new();
        self.reader.set_limit(MAX_ERROR_BYTES);
        timeout(self.patience, self.reader.read_to_end(&mut bytes)).await.ok();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// False at the end.
    async fn read_line(&mut self) -> Result<bool, Error> {
        self.line.clear();
        match timeout(self.patience, self.reader.read_line(&mut self.line)).await {
            Err(_) => Err(silent_for(self.patience)),
            Ok(_) if self.reader.limit() == 0 => {
                Err(Error::new(Cause::Unreadable, format!("over {} MiB", MAX_REPLY_BYTES >> 20)))
            }
            Ok(Err(error)) => Err(Error::new(Cause::Cut, root_cause(&error))),
            Ok(Ok(bytes)) => Ok(bytes > 0),
        }
    }
}

pub(crate) fn silent_for(patience: Duration) -> Error {
    Error::new(Cause::Silent, format!("nothing came for {} s", patience.as_secs()))
}
