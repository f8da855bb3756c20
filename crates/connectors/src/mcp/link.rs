//! Keeps a working session with a server, and replaces one that has failed.

use std::sync::Arc;
use std::time::Instant;

use countersign_gate::{Failure, Host};
use tokio::sync::Mutex;

use super::fault::{Fault, FaultKind};
use super::oauth::OAuth;
use super::session::Session;
use super::settings::{Server, Transport};
use super::tool::ServerTool;

pub(super) struct Link {
    server: Server,
    host: Host,
    current: Mutex<Current>,
}

#[derive(Default)]
struct Current {
    session: Option<Arc<Session>>,
    failed: Option<FailedOpening>,
}

/// It answers for those who queued behind it, so that their waits do not add up.
struct FailedOpening {
    at: Instant,
    access: Option<String>,
    fault: Fault,
}

impl Link {
    /// Nothing is started or contacted yet.
    pub(super) fn new(server: Server, host: Host) -> Self {
        Self { server, host, current: Mutex::default() }
    }

    pub(super) fn oauth(&self) -> Result<OAuth, Failure> {
        match &self.server.transport {
            Transport::Http { url, .. } => {
                Ok(OAuth { resource: url.clone(), host: self.host.clone() })
            }
            Transport::Stdio(_) => {
                Err(Failure::Rejected("Only a server with a `url` has a sign-in.".into()))
            }
        }
    }

    /// A session that has just answered, and the tools that it listed. Every call starts here, so
    /// that what finds a dead session or a lapsed token is a request that can be repeated.
    pub(super) async fn ready(&self) -> Result<(Arc<Session>, Vec<ServerTool>), Fault> {
        let Ok(oauth) = self.oauth() else { return self.ready_with(None).await };
        let token = oauth.token(None).await?;
        match self.ready_with(token.as_deref()).await {
            Err(fault) if fault.kind == FaultKind::Unauthorized && token.is_some() => {
                let renewed = oauth.token(token.as_deref()).await?;
                self.ready_with(renewed.as_deref()).await
            }
            ready => ready,
        }
    }

    async fn ready_with(
        &self,
        access: Option<&str>,
    ) -> Result<(Arc<Session>, Vec<ServerTool>), Fault> {
        loop {
            let (session, is_new) = self.session(access).await?;
            match ServerTool::list(&session).await {
                Ok(tools) => return Ok((session, tools)),
                // The process is well. Over HTTP, the same error can mean a forgotten session.
                Err(fault) if fault.kind == FaultKind::Failed && session.has_process() => {
                    return Err(fault);
                }
                Err(fault) => {
                    session.retire();
                    if is_new || matches!(fault.kind, FaultKind::Silent | FaultKind::Unauthorized) {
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

    async fn session(&self, access: Option<&str>) -> Result<(Arc<Session>, bool), Fault> {
        let queued_at = Instant::now();
        let mut current = self.current.lock().await;
        current.session.take_if(|session| !session.is_usable(access));
        if let Some(session) = &current.session {
            return Ok((session.clone(), false));
        }
        if let Some(failed) = &current.failed
            && failed.at > queued_at
            && failed.access.as_deref() == access
        {
            return Err(failed.fault.clone());
        }
        match Box::pin(Session::open(&self.server, &self.host, access)).await {
            Ok(session) => Ok((current.session.insert(Arc::new(session)).clone(), true)),
            Err(fault) => {
                let (at, access) = (Instant::now(), access.map(str::to_owned));
                current.failed = Some(FailedOpening { at, access, fault: fault.clone() });
                Err(fault)
            }
        }
    }
}
