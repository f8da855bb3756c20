//! Keeps a working session with a server, and replaces one that has failed.

use std::sync::Arc;

use countersign_gate::Host;
use tokio::sync::Mutex;

use super::fault::{Fault, FaultKind};
use super::session::Session;
use super::settings::Server;
use super::tool::ServerTool;

pub(super) struct Link {
    server: Server,
    host: Host,
    current: Mutex<Option<Arc<Session>>>,
}

impl Link {
    /// Nothing is started or contacted yet.
    pub(super) fn new(server: Server, host: Host) -> Self {
        Self { server, host, current: Mutex::default() }
    }

    /// A session that has just answered, and the tools that it listed. Every call starts here, so
    /// that what finds a dead session is a request that can be repeated.
    pub(super) async fn ready(&self) -> Result<(Arc<Session>, Vec<ServerTool>), Fault> {
        loop {
            let (session, is_new) = self.session().await?;
            match ServerTool::list(&session).await {
                Ok(tools) => return Ok((session, tools)),
                Err(fault) => {
                    session.retire();
                    if is_new || fault.kind == FaultKind::Silent {
                        return Err(fault);
                    }
                }
            }
        }
    }

    /// Like `ready`, for the tool of one name.
    pub(super) async fn find(
        &self,
        name: &str,
    ) -> Result<(Arc<Session>, Option<ServerTool>), Fault> {
        let (session, tools) = self.ready().await?;
        Ok((session, tools.into_iter().find(|tool| tool.name() == name)))
    }

    async fn session(&self) -> Result<(Arc<Session>, bool), Fault> {
        let mut current = self.current.lock().await;
        current.take_if(|session| !session.is_usable());
        if let Some(session) = &*current {
            return Ok((session.clone(), false));
        }
        let session = Box::pin(Session::open(&self.server, &self.host)).await?;
        Ok((current.insert(Arc::new(session)).clone(), true))
    }
}
