//! The one way to call a tool, whichever door the call came through, and what follows from it:
//! decisions on changes, and the worker that applies them.

mod approval;
mod call;
mod catalog;
mod connected;
mod decisions;
mod error;
mod facts;
mod offer;
mod propose;
mod revisions;
mod settings;
mod sources;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;

use countersign_gate::Kind;
use countersign_store::Store;
use tokio::sync::Mutex;

pub use call::{Called, Caller};
pub use catalog::Catalog;
pub use connected::Connected;
pub use decisions::Abilities;
pub use error::{Error, Result};
pub use offer::Offered;
pub use settings::{AvailableChanges, Network};
pub use sources::{SourcePatch, SourceTarget};

/// Cheap to clone.
#[derive(Clone)]
pub struct Tools {
    store: Store,
    kinds: Arc<[Arc<Kind>]>,
    private_paths: Arc<[PathBuf]>,
    catalog: Arc<Mutex<Option<Arc<Catalog>>>>,
}

impl Tools {
    /// `private_paths` are Countersign's own files, which no source may reach.
    pub fn new(store: Store, kinds: Vec<Kind>, private_paths: Vec<PathBuf>) -> Self {
        Self {
            store,
            kinds: kinds.into_iter().map(Arc::new).collect(),
            private_paths: private_paths.into(),
            catalog: Arc::default(),
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn kinds(&self) -> &[Arc<Kind>] {
        &self.kinds
    }
}
