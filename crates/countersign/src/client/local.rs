//! Using a data folder on this machine, whether or not a server is running on it.

use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use chrono::TimeDelta;
use countersign_gate::Mode;
use countersign_redact::Secret;
use countersign_store::{Actor, Clock, NewToken, Scope, Store};
use tokio::net::TcpListener;
use url::Url;

use super::api::{Address, Api};
use super::mcp_token;
use crate::announcement::Running;
use crate::{Installation, Node, Parts};

/// Outlasts a sitting at the terminal. It matters only if the command is killed.
const TOKEN_LIFETIME: TimeDelta = TimeDelta::hours(12);

pub(super) struct Local {
    store: Store,
    /// The owner's token, if this command made one.
    minted: Option<Secret>,
    /// Stands in for the server, if none is running.
    pub(super) node: Option<Node>,
}

impl Local {
    pub(super) async fn open(
        installation: &Installation,
        token: Option<Secret>,
        scope: Scope,
    ) -> Result<(Self, Api)> {
        let (folder, store) = (installation.folder()?, installation.open(Clock::system()).await?);
        let (address, node) = match Running::find(&folder, &store) {
            Some(_) => (Address::Announced { folder: folder.clone(), store: store.clone() }, None),
            None => {
                let (url, node) = embed(installation, store.clone()).await?;
                (Address::Fixed(url), Some(node))
            }
        };
        let (token, minted) = match token {
            Some(token) => (token, None),
            None if scope == Scope::Mcp => (mcp_token::kept_in(&folder, &store).await?, None),
            None => mint(&store).await.map(|token| (token.clone(), Some(token)))?,
        };
        Ok((Self { store, minted, node }, Api::new(address, token)?))
    }

    pub(super) async fn close(self) -> Result<()> {
        let revoked = self.revoke().await;
        match self.node {
            Some(node) => node.stop().await?,
            None => self.store.close().await?,
        }
        revoked
    }

    async fn revoke(&self) -> Result<()> {
        let Some(token) = &self.minted else { return Ok(()) };
        let Some(holder) = self.store.authenticate(token.expose()).await? else { return Ok(()) };
        let mut transaction = self.store.begin_audited().await?;
        transaction.revoke_tokens(Actor::OPERATOR, holder.user, |it| it.id == holder.token).await?;
        Ok(transaction.commit().await?)
    }
}

async fn embed(installation: &Installation, store: Store) -> Result<(Url, Node)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
    let listener = listener.context("Cannot listen on a loopback port")?;
    let url: Url = format!("http://{}", listener.local_addr()?).parse()?;
    let mut node = Node::new(Parts::new(installation, store, url.clone())?);
    node.serve(listener);
    node.apply_changes();
    Ok((url, node))
}

async fn mint(store: &Store) -> Result<Secret> {
    let (workspace, owner) = (store.default_workspace().await?.id, store.ensure_owner().await?);
    let token = NewToken {
        expires_at: Some(store.now() + TOKEN_LIFETIME),
        ..NewToken::api(workspace, owner, "A command that is running", Mode::Auto)
    };
    let transaction = store.begin_audited().await?;
    let (_, token) = transaction.create_token(Actor::OPERATOR, token).await?;
    transaction.commit().await?;
    Ok(token)
}
