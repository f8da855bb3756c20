//! The tools that a source only names at run time, and what they are called here.

use std::sync::Arc;
use std::time::Duration;

use countersign_gate::{Credential, Discovered, WorkspaceId};
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::offer::SOURCE;
use crate::{Catalog, Connected, Error, Offered, Result};

/// None of our own tools has this in its name.
const SEPARATOR: &str = "__";
/// The longest name that every provider takes.
const MAX_NAME_BYTES: usize = 64;
const MAX_PREFIX_BYTES: usize = 32;
const FRESH_FOR: Duration = Duration::from_secs(60);
/// A source that takes longer goes on answering in the background.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a source last said that its tools are.
#[derive(Default)]
pub(crate) struct Listing {
    tools: watch::Sender<Arc<[Discovered]>>,
    last_asked: Mutex<Option<(Instant, AbortOnDropHandle<()>)>>,
}

impl Connected {
    /// Asks the source for its tools now.
    pub async fn discover(&self) -> Result<Arc<[Discovered]>> {
        if self.kind.relays.is_none() {
            return Ok(Arc::default());
        }
        let tools: Arc<[_]> = self.open(Credential::Workspace).await?.discover().await?.into();
        self.listing.tools.send_replace(tools.clone());
        Ok(tools)
    }

    /// Asks the source for its tools, unless that was tried in the last minute.
    pub(crate) async fn refresh_listing(&self) {
        if self.kind.relays.is_none() {
            return;
        }
        let mut last_asked = self.listing.last_asked.lock().await;
        if last_asked.as_ref().is_none_or(|(at, _)| at.elapsed() > FRESH_FOR)
            && let Ok(source) = self.open(Credential::Workspace).await
        {
            let known = self.listing.tools.clone();
            let asking = tokio::spawn(async move {
                if let Ok(tools) = source.discover().await {
                    known.send_replace(tools.into());
                }
            });
            let (_, asking) = last_asked.insert((Instant::now(), AbortOnDropHandle::new(asking)));
            let _ = timeout(PATIENCE, asking).await;
        }
    }

    /// They stay listed while the source is down, so that a call can say what is wrong.
    pub(crate) fn listed_tools(&self) -> Vec<Offered> {
        let source = &self.source.name;
        let offer = |tool: &Discovered| Offered {
            name: offered_name(source, &tool.name),
            effect: tool.effect,
            yields_file: false,
            description: tool.description.clone(),
            schema: tool.schema.clone(),
            sources: vec![source.clone()],
        };
        self.listing.tools.borrow().iter().map(offer).collect()
    }
}

pub(crate) struct Relayed<'a> {
    pub(crate) tool: &'a str,
    pub(crate) arguments: Value,
    /// Why the source did not list its tools, in which case its last listing was used.
    pub(crate) outage: Option<Error>,
}

impl Catalog {
    /// Turns the call of a discovered tool into that of its relay. Any other call stays as it is.
    pub(crate) async fn relayed<'a>(
        &self,
        workspace: WorkspaceId,
        name: &'a str,
        arguments: Value,
    ) -> Result<Relayed<'a>> {
        let owner = self.sources(workspace).find_map(|connected| {
            let relays = connected.kind.relays?;
            name.starts_with(&prefix(&connected.source.name)).then_some((connected, relays))
        });
        let Some((connected, relays)) = owner else {
            return Ok(Relayed { tool: name, arguments, outage: None });
        };
        let source = &connected.source.name;
        let (tools, outage) = match connected.discover().await {
            Ok(tools) => (tools, None),
            Err(outage) => (connected.listing.tools.borrow().clone(), Some(outage)),
        };
        let Some(tool) = tools.iter().find(|tool| offered_name(source, &tool.name) == name) else {
            return outage.map_or(Ok(Relayed { tool: name, arguments, outage: None }), Err);
        };
        let (relay, mut arguments) = relays.carry(tool, arguments);
        arguments[SOURCE] = source.as_str().into();
        Ok(Relayed { tool: relay, arguments, outage })
    }
}

/// `<source>__<tool>`, with a stand-in for a part that a provider would refuse.
fn offered_name(source: &str, tool: &str) -> String {
    let prefix = prefix(source);
    let room = MAX_NAME_BYTES - prefix.len();
    if is_plain(tool) && tool.len() <= room {
        return format!("{prefix}{tool}");
    }
    format!("{prefix}{}", stand_in(tool, room))
}

/// No source's prefix starts with another's.
fn prefix(source: &str) -> String {
    let serves = is_plain(source)
        && source.len() <= MAX_PREFIX_BYTES
        && source.starts_with(|first: char| first.is_ascii_alphabetic())
        && !source.ends_with('_')
        && !source.contains(SEPARATOR);
    match serves {
        true => format!("{source}{SEPARATOR}"),
        false => format!("_{}{SEPARATOR}", stand_in(source, MAX_PREFIX_BYTES - 1)),
    }
}

fn is_plain(name: &str) -> bool {
    name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'))
}

/// As much of the name as is plain and fits, and a hash of all of it.
fn stand_in(name: &str, room: usize) -> String {
    let hash = &blake3::hash(name.as_bytes()).to_hex()[..8];
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
    let start: String = name.chars().map(plain).take(room - hash.len() - 1).collect();
    format!("{start}-{hash}")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn names_suit_every_provider_and_never_coincide() {
        let (long, longer) = ("x".repeat(63), "x".repeat(64));
        let parts =
            ["a", "a_", "_a", "a__a", "a.b", "a-b", "a b", "7", "склад", "архив", &long, &longer];
        let names: BTreeSet<_> =
            parts.iter().flat_map(|source| parts.map(|tool| offered_name(source, tool))).collect();
        assert_eq!(names.len(), parts.len() * parts.len());
        for name in names {
            assert!(is_plain(&name) && name.len() <= MAX_NAME_BYTES, "{name}");
            assert!(name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_'));
        }
        assert_eq!(offered_name("my_tools", "get-sum"), "my_tools__get-sum");
    }
}
