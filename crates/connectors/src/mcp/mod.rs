//! Another MCP server, over streamable HTTP or stdio.

mod calls;
mod content;
mod fault;
mod link;
mod oauth;
mod process;
mod resources;
mod session;
mod settings;
mod tool;

use std::collections::BTreeMap;
use std::sync::Arc;

use countersign_gate::{
    Change, Connector, Departure, Discovered, Effect, Failure, Host, Mode, Read, Relays, Tokens,
    Tool,
};
use countersign_redact::Redactor;

use self::calls::{CallChange, CallRead};
use self::link::Link;
use self::settings::Settings;
use self::tool::ServerTool;

pub struct Mcp {
    link: Arc<Link>,
    /// The fingerprints of the tools that are marked as reads, by name.
    reads: BTreeMap<String, String>,
    redactor: Redactor,
}

pub struct Writer(Arc<Link>);

impl Connector for Mcp {
    const KIND: &'static str = "mcp";
    const DEFAULT_CEILING: Mode = Mode::Ask;
    const RELAYS: Option<Relays> = Some(Relays { read: CallRead::NAME, change: CallChange::NAME });

    type Settings = Settings;
    type Writer = Writer;

    async fn open(settings: Settings, host: Host) -> Result<(Self, Writer), Failure> {
        let Settings { server, reads } = settings;
        let redactor = host.redactor.clone();
        let link = Arc::new(Link::new(server, host));
        Ok((Self { link: link.clone(), reads, redactor }, Writer(link)))
    }

    async fn check(&self) -> Result<String, Failure> {
        let (session, tools) = self.link.ready().await?;
        let plural = if tools.len() == 1 { "" } else { "s" };
        Ok(format!("Connected to {}. It has {} tool{plural}.", session.introduction(), tools.len()))
    }

    async fn discover(&self) -> Result<Vec<Discovered>, Failure> {
        let (_, tools) = self.link.ready().await?;
        Ok(tools.iter().map(|tool| tool.discovered(self.effect(tool), &self.redactor)).collect())
    }

    async fn begin_sign_in(&self, redirect: &str) -> Result<Departure, Failure> {
        self.link.oauth()?.begin(redirect).await
    }

    async fn finish_sign_in(&self, attempt: &str, answer: &str) -> Result<Tokens, Failure> {
        self.link.oauth()?.finish(attempt, answer).await
    }

    fn tools() -> Vec<Tool<Self>> {
        vec![
            Tool::read::<resources::ListResources>(),
            Tool::read::<resources::ReadResource>(),
            Tool::read::<CallRead>(),
            Tool::change::<CallChange>(),
        ]
    }
}

impl Mcp {
    fn effect(&self, tool: &ServerTool) -> Effect {
        match self.reads.get(tool.name()) {
            Some(marked) if *marked == tool.fingerprint() => Effect::Read,
            _ => Effect::Change,
        }
    }
}
