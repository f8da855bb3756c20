//! The sections of the settings that tools work from.

use std::collections::BTreeSet;

use countersign_gate::UserId;
use countersign_net as net;
use countersign_redact::Secret;
use countersign_store::{Actor, Section, Transaction};
use serde::{Deserialize, Serialize};

use crate::{Result, Tools};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Network(pub net::Settings);

impl Section for Network {
    const NAME: &str = "network";

    fn secrets(&self) -> Vec<Secret> {
        self.0.proxy.iter().filter_map(|proxy| proxy.password()).map(Secret::new).collect()
    }
}

/// The kinds of source on which the owner allows changes at all.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AvailableChanges(pub BTreeSet<String>);

impl Section for AvailableChanges {
    const NAME: &str = "changes";
}

impl Tools {
    /// The owner allows, or forbids, changes to these kinds of source.
    pub async fn set_available(
        &self,
        transaction: &Transaction,
        actor: Actor,
        owner: UserId,
        kinds: &[String],
        available: bool,
    ) -> Result<()> {
        let was = &self.catalog().await?.available;
        let mut now = was.clone();
        for kind in kinds {
            let kind = self.kind(kind)?.name;
            match available {
                true => now.0.insert(kind.to_owned()),
                false => now.0.remove(kind),
            };
        }
        if now != *was {
            transaction.set_setting(actor, owner, &now).await?;
        }
        Ok(())
    }
}
