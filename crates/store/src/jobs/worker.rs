use std::fmt::Display;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::leases::LEASE;
use crate::{JobKind, Lease, Store, Topic};

/// Lapsed leases and jobs that fall due send no signal.
const POLL: Duration = Duration::from_secs(1);
const RENEWAL: Duration = Duration::from_secs(LEASE.num_seconds().unsigned_abs() / 3);

/// Claims the jobs of one kind and works on them.
pub struct Worker {
    store: Store,
    kind: JobKind,
    at_once: usize,
    only: Option<Uuid>,
}

impl Worker {
    pub fn new(store: &Store, kind: JobKind, at_once: usize) -> Self {
        Self { store: store.clone(), kind, at_once, only: None }
    }

    /// Leaves the jobs of every other subject alone.
    pub fn only(self, only: Option<Uuid>) -> Self {
        Self { only, ..self }
    }

    /// Runs until `drain` is cancelled and no job is due or under way. To stop sooner, drop it.
    ///
    /// `work` must finish its job. If it fails, the job is tried again when its lease lapses.
    pub async fn run<F, E>(self, drain: CancellationToken, work: impl Fn(Lease) -> F)
    where
        F: Future<Output = Result<(), E>> + Send + 'static,
        E: Display + 'static,
    {
        let mut due = self.store.subscribe(Topic::Jobs(self.kind));
        let mut working = JoinSet::new();
        loop {
            let draining = drain.is_cancelled();
            match self.store.claim_jobs(self.kind, self.only, self.at_once - working.len()).await {
                Ok(leases) => {
                    for lease in leases {
                        working.spawn(with_renewal(self.store.clone(), lease, work(lease)));
                    }
                }
                Err(error) => tracing::error!(kind = %self.kind, "cannot claim jobs: {error}"),
            }
            if draining && working.is_empty() {
                return;
            }
            tokio::select! {
                _ = timeout(POLL, due.next()) => {}
                Some(_) = working.join_next() => {}
                () = drain.cancelled(), if !draining => {}
            }
        }
    }
}

async fn with_renewal<E: Display>(
    store: Store,
    lease: Lease,
    work: impl Future<Output = Result<(), E>>,
) {
    let renewing = AbortOnDropHandle::new(tokio::spawn(async move {
        loop {
            sleep(RENEWAL).await;
            // If this fails, so does the work's next write, which reports it.
            let _ = store.renew(lease).await;
        }
    }));
    if let Err(error) = work.await {
        tracing::error!(subject = %lease.subject, "a job failed and will be tried again: {error}");
    }
    drop(renewing);
}
