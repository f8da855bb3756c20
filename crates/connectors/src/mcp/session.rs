//! One connection to a server, with its process if we started it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use countersign_gate::Host;
use countersign_net::{self as net, Method};
use countersign_redact::{Redactor, Secret};
use rmcp::model::{
    ClientCapabilities, ClientConfig, Implementation, ProtocolVersion, ServerCapabilities,
};
use rmcp::service::RunningService;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientCacheConfig, ClientLifecycleMode, Peer, RoleClient, serve_client_with_lifecycle};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use url::Url;

use super::fault::{Fault, FaultKind};
use super::process::Process;
use super::settings::{Server, Transport};

const MAX_ERROR_BYTES: usize = 4000;

type Service = RunningService<RoleClient, ClientConfig>;

pub(super) struct Session {
    service: Service,
    watch: Watch,
    broken: AtomicBool,
}

/// Limits the wait for a server, and explains what became of it.
struct Watch {
    timeout: Duration,
    process: Option<Process>,
    redactor: Redactor,
    /// The token of a sign-in. It changes too often for the redactor to know it.
    access: Option<String>,
}

impl Session {
    /// Speaks the newest protocol that the server does. `access` takes the place of its token.
    pub(super) async fn open(
        server: &Server,
        host: &Host,
        access: Option<&str>,
    ) -> Result<Self, Fault> {
        let preferred_versions = vec![ProtocolVersion::LATEST];
        let newest = ClientLifecycleMode::Auto { preferred_versions, legacy_version: None };
        match Self::open_with(newest, server, host, access).await {
            // Some older servers exit when the first request is not `initialize`.
            Err(fault) if fault.kind == FaultKind::Broken => {
                Self::open_with(ClientLifecycleMode::Initialize, server, host, access).await
            }
            opened => opened,
        }
    }

    async fn open_with(
        lifecycle: ClientLifecycleMode,
        server: &Server,
        host: &Host,
        access: Option<&str>,
    ) -> Result<Self, Fault> {
        let mut watch = Watch {
            timeout: server.timeout,
            process: None,
            redactor: host.redactor.clone(),
            access: access.map(str::to_owned),
        };
        let service = match &server.transport {
            Transport::Http { url, token } => {
                let token = access.or(token.as_ref().map(Secret::expose));
                watch.over(greet(http(url, token, host)?, lifecycle)).await?
            }
            Transport::Stdio(launch) => {
                let (process, pipes) = Process::start(launch, &host.redactor).map_err(|error| {
                    Fault::refused(format!(
                        "Cannot start {:?}: {error}. Give the program and each of its arguments \
                         separately in `command`.",
                        launch.program
                    ))
                })?;
                watch.process = Some(process);
                watch.over(greet(pipes, lifecycle)).await?
            }
        };
        // A mark or a plan is checked against a tool as it is now.
        service.set_response_cache_config(ClientCacheConfig::disabled()).await;
        Ok(Self { service, watch, broken: AtomicBool::new(false) })
    }

    pub(super) fn peer(&self) -> &Peer<RoleClient> {
        self.service.peer()
    }

    /// Waits for the answer to a request that was made of [`peer`](Self::peer).
    pub(super) async fn answer<T: Serialize + DeserializeOwned>(
        &self,
        request: impl Future<Output = Result<T, rmcp::ServiceError>>,
    ) -> Result<T, Fault> {
        let answer = self.watch.over(async { Ok(request.await?) }).await;
        if answer.as_ref().is_err_and(Fault::ends_session) {
            self.retire();
        }
        let answer = answer?;
        if self.watch.access.is_none() {
            return Ok(answer);
        }
        serde_json::from_str(&self.watch.hide_access(json!(answer).to_string()))
            .map_err(|_| Fault::broken("The MCP server's answer cannot be used."))
    }

    /// Requests in flight go on, and later ones get another session.
    pub(super) fn retire(&self) {
        self.broken.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_usable(&self, access: Option<&str>) -> bool {
        self.watch.access.as_deref() == access
            && !self.broken.load(Ordering::Relaxed)
            && !self.peer().is_transport_closed()
    }

    pub(super) fn has_process(&self) -> bool {
        self.watch.process.is_some()
    }

    pub(super) fn capabilities(&self) -> ServerCapabilities {
        self.peer().peer_info().map(|info| info.capabilities.clone()).unwrap_or_default()
    }

    /// Such as "notes 1.2, on protocol 2025-11-25".
    pub(super) fn introduction(&self) -> String {
        let Some(info) = self.peer().peer_info() else { return "the server".into() };
        let name = match &info.server_info {
            Some(server) => format!("{} {}", server.name, server.version),
            None => "the server".into(),
        };
        self.watch.hide_access(format!("{name}, on protocol {}", info.protocol_version))
    }
}

impl Watch {
    async fn over<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        let fault = match tokio::time::timeout(self.timeout, work).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(fault)) => fault,
            Err(_) => Fault {
                kind: FaultKind::Silent,
                text: format!("The MCP server did not answer within {} s.", self.timeout.as_secs()),
            },
        };
        let process = self.process.as_ref().filter(|_| fault.ends_session());
        let (kind, mut text) = (fault.kind, self.hide_access(fault.text));
        if let Some(process) = process {
            text.push_str(" It is started again for the next call.");
            let words = process.last_words().await;
            if !words.is_empty() {
                text = format!("{text} Its log ends:\n{words}");
            }
        }
        Err(Fault { kind, text: self.redactor.redact(&text).cut(MAX_ERROR_BYTES, "…").into() })
    }

    fn hide_access(&self, text: String) -> String {
        match &self.access {
            Some(token) => net::hide_token(&text, token),
            None => text,
        }
    }
}

/// We declare no capabilities, so a server cannot ask for our model, our files or a person's input.
async fn greet<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    lifecycle: ClientLifecycleMode,
) -> Result<Service, Fault> {
    let us = Implementation::new("countersign", env!("CARGO_PKG_VERSION"));
    let mut config = ClientConfig::new(ClientCapabilities::default(), us);
    config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    Ok(serve_client_with_lifecycle(config, transport, lifecycle).await?)
}

fn http(
    url: &Url,
    token: Option<&str>,
    host: &Host,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, Fault> {
    let net = host.service::<net::Client>()?;
    let request = net.request(Method::POST, url.clone());
    let (client, _) = request.map_err(|error| Fault::refused(error.to_string()))?.build_split();
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    config.auth_header = token.map(|token| token.trim().to_owned());
    // It would send a change a second time.
    config.reinit_on_expired_session = false;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}
