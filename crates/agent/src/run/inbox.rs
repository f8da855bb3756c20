//! How a run learns of the events that others append to its thread.

use std::mem;

use countersign_gate::ThreadId;
use countersign_store::{Entry, Event, Store, Subscription, Thread, Topic};

use crate::{Error, Result};

const READ_AT_ONCE: u64 = 1_000;

pub(super) struct Inbox {
    store: Store,
    id: ThreadId,
    signals: Subscription,
    /// Whether the store may hold events that have not been read.
    behind: bool,
    position: i64,
    unread: Vec<Entry>,
    /// The thread as it was when `unread` was read.
    thread: Option<Thread>,
}

impl Inbox {
    pub(super) fn new(store: Store, id: ThreadId) -> Self {
        let signals = store.subscribe(Topic::Input(id));
        Self { store, id, signals, behind: true, position: 0, unread: Vec::new(), thread: None }
    }

    /// Every event so far, those of earlier runs included.
    pub(super) async fn history(&mut self) -> Result<(Thread, Vec<Entry>)> {
        let thread = self.read(|_| true).await?;
        Ok((thread, mem::take(&mut self.unread)))
    }

    /// The inputs that have come since the last time, if there was a signal.
    pub(super) async fn take(&mut self) -> Result<Option<(Thread, Vec<Entry>)>> {
        self.behind |= self.signals.take();
        self.refresh().await?;
        Ok(self.thread.take().map(|thread| (thread, mem::take(&mut self.unread))))
    }

    pub(super) fn expect_news(&mut self) {
        self.behind = true;
    }

    pub(super) async fn wait(&mut self) {
        self.signals.next().await;
        self.expect_news();
    }

    /// Does `work`, unless the person presses Stop first.
    pub(super) async fn unless_stopped<T>(
        &mut self,
        work: impl Future<Output = T>,
    ) -> Result<Option<T>> {
        tokio::select! {
            biased;
            stopped = self.until_stopped() => stopped.map(|()| None),
            done = work => Ok(Some(done)),
        }
    }

    /// Loses nothing if it is dropped.
    async fn until_stopped(&mut self) -> Result<()> {
        loop {
            self.refresh().await?;
            if self.unread.iter().any(|entry| entry.event == Event::Stop) {
                return Ok(());
            }
            self.wait().await;
        }
    }

    async fn refresh(&mut self) -> Result<()> {
        if self.behind {
            self.thread = Some(self.read(Event::is_input).await?);
        }
        Ok(())
    }

    async fn read(&mut self, wanted: fn(&Event) -> bool) -> Result<Thread> {
        loop {
            let thread = self.store.thread(self.id).await?;
            let thread = thread.ok_or_else(|| Error::NotFound("The thread was deleted.".into()))?;
            if thread.last_seq <= self.position {
                self.behind = false;
                return Ok(thread);
            }
            for entry in self.store.events(self.id, self.position, READ_AT_ONCE).await? {
                self.position = entry.seq;
                if wanted(&entry.event) {
                    self.unread.push(entry);
                }
            }
        }
    }
}
