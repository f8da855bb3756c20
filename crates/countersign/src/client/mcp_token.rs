//! The token of `countersign mcp`, when it is given none. It outlives the command, so that a
//! client's changes still wait, and its retries are still repeats, after a restart.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use countersign_gate::Mode;
use countersign_redact::Secret;
use countersign_store::{Actor, NewToken, Scope, Store};
use tempfile::NamedTempFile;

const FILE: &str = "mcp.token";

pub(super) async fn kept_in(folder: &Path, store: &Store) -> Result<Secret> {
    let path = folder.join(FILE);
    if let Ok(secret) = fs::read_to_string(&path)
        && store.bearer(&secret).await?.is_some()
    {
        return Ok(Secret::new(secret));
    }
    let (workspace, owner) = (store.default_workspace().await?.id, store.ensure_owner().await?);
    let token = NewToken {
        scope: Scope::Mcp,
        ..NewToken::api(workspace, owner, "Local MCP client", Mode::Ask)
    };
    let transaction = store.begin_audited().await?;
    let (_, secret) = transaction.create_token(Actor::OPERATOR, token).await?;
    transaction.commit().await?;
    save(folder, &path, &secret).with_context(|| format!("Cannot write {}", path.display()))?;
    Ok(secret)
}

/// Whole or not at all, and readable only by its owner.
fn save(folder: &Path, path: &Path, secret: &Secret) -> Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(secret.expose().as_bytes())?;
    file.persist(path)?;
    Ok(())
}
