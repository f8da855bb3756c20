//! How commands find the server that is running on a data folder.
//!
//! The server holds a lock on a file for as long as it lives, so a crash leaves no false trail.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use backon::{ConstantBuilder, Retryable};
use countersign_store::{NodeId, Store};
use serde::{Deserialize, Serialize};
use url::Url;

const LOCK: &str = "server.lock";
const DETAILS: &str = "server.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Running {
    /// Where it can be reached from this machine.
    pub(crate) local_url: Url,
    /// Where people reach it.
    pub(crate) url: Url,
    node: NodeId,
    store: String,
}

/// Stands until it is dropped.
pub(crate) struct Announcement {
    _lock: File,
}

impl Announcement {
    /// None if another server on this folder has already made one.
    pub(crate) async fn make(
        folder: &Path,
        store: &Store,
        local_url: Url,
        url: Url,
    ) -> Result<Option<Self>> {
        let unwritable = || format!("Cannot write to the data folder {}", folder.display());
        let lock = File::create(folder.join(LOCK)).with_context(unwritable)?;
        // A command that looks for the server holds the lock for an instant.
        let patience = ConstantBuilder::new().with_delay(Duration::from_millis(10));
        if (async || lock.try_lock()).retry(patience).await.is_err() {
            return Ok(None);
        }
        // The lock was free, so the server that wrote these details is gone.
        if let Some(previous) = Running::read(folder, store) {
            store.release_node(previous.node).await?;
        }
        let running = Running { local_url, url, node: store.node(), store: store.identity() };
        fs::write(folder.join(DETAILS), serde_json::to_vec(&running)?).with_context(unwritable)?;
        Ok(Some(Self { _lock: lock }))
    }
}

impl Running {
    pub(crate) fn find(folder: &Path, store: &Store) -> Option<Self> {
        let held = File::open(folder.join(LOCK)).ok()?.try_lock_shared().is_err();
        Self::read(folder, store).filter(|_| held)
    }

    fn read(folder: &Path, store: &Store) -> Option<Self> {
        let running: Self = serde_json::from_slice(&fs::read(folder.join(DETAILS)).ok()?).ok()?;
        (running.store == store.identity()).then_some(running)
    }
}
