use countersign_gate::{CallId, Effect, Mode, ThreadId, UserId, WorkspaceId};
use countersign_redact::Redacted;
use countersign_store::{Actor, Attachment, Change, Door, Draft, Origin, Principal};
use serde_json::Value;

use crate::offer::split_source;
use crate::{Connected, Error, Result, Tools};

/// On whose behalf a tool is called.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub workspace: WorkspaceId,
    pub user: UserId,
    /// A cap on the mode. A thread's own modes are read from the store.
    pub mode: Mode,
    pub door: Door,
    pub call: Option<(ThreadId, CallId)>,
}

impl Caller {
    pub(crate) fn actor(&self) -> Actor {
        Actor { workspace: Some(self.workspace), user: Some(self.user), door: self.door }
    }

    /// The caller on whose behalf a change was proposed.
    pub(crate) fn behind(draft: &Draft) -> Self {
        let Draft { workspace, asker, mode, call, .. } = *draft;
        Self { workspace, user: asker, mode, door: Door::System, call }
    }
}

impl From<&Principal> for Caller {
    fn from(principal: &Principal) -> Self {
        let Principal { workspace, user, mode, .. } = *principal;
        Self { workspace, user, mode, door: principal.actor().door, call: None }
    }
}

#[derive(Debug)]
pub enum Called {
    Read(Redacted),
    /// The text is redacted, but for the link that ends it. A thread never gets one.
    File {
        text: String,
        attachment: Attachment,
    },
    /// It is pending, or already approved and with the worker.
    Change(Box<Change>),
}

impl Tools {
    pub async fn call(&self, caller: &Caller, tool: &str, arguments: Value) -> Result<Called> {
        let catalog = self.catalog().await?;
        let (wanted, arguments) = split_source(arguments)?;
        let (connected, tool) = match catalog.resolve(caller.workspace, tool, wanted.as_deref()) {
            Ok(found) => found,
            Err(error) => {
                self.audit_refused_call(caller, None, tool, &error).await?;
                return Err(error);
            }
        };
        let called = match tool.effect {
            Effect::Read if tool.yields_file => {
                self.download(caller, connected, tool.name, &arguments).await
            }
            Effect::Read => self.read(caller, connected, tool.name, &arguments).await,
            Effect::Change => self.change(caller, connected, tool.name, arguments).await,
        };
        if let Err(error) = &called {
            self.audit_refused_call(caller, Some(connected), tool.name, error).await?;
        }
        called
    }

    async fn read(
        &self,
        caller: &Caller,
        connected: &Connected,
        tool: &str,
        arguments: &Value,
    ) -> Result<Called> {
        let (facts, _) = self.admit(caller, connected, Effect::Read).await?;
        if let (true, Some((thread, _))) = (connected.source.switches.untrusted, caller.call) {
            self.mark_outside(thread, &connected.source.name).await?;
        }
        Ok(Called::Read(connected.open(facts.credential).await?.read(tool, arguments).await?))
    }

    async fn download(
        &self,
        caller: &Caller,
        connected: &Connected,
        tool: &str,
        arguments: &Value,
    ) -> Result<Called> {
        if caller.call.is_some() {
            return Err(Error::Forbidden(format!("{tool} is only for MCP and API clients.")));
        }
        let (facts, _) = self.admit(caller, connected, Effect::Read).await?;
        let source = connected.open(facts.credential).await?;
        let (about, file) = source.download(tool, arguments).await?;
        self.hand_over(caller, about, file).await
    }

    async fn change(
        &self,
        caller: &Caller,
        connected: &Connected,
        tool: &str,
        arguments: Value,
    ) -> Result<Called> {
        let proposal = self.plan(caller, connected, tool, arguments).await?;
        let change =
            self.propose(caller.actor(), caller, connected, Origin::Call, &proposal).await?;
        Ok(Called::Change(Box::new(change)))
    }

    /// The mark is on disk before the content is read.
    async fn mark_outside(&self, thread: ThreadId, source: &str) -> Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction
            .update_thread(thread, |thread| {
                thread.outside_sources.insert(source.to_owned());
            })
            .await?;
        Ok(transaction.commit().await?)
    }
}
