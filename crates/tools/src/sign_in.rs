//! The tokens of a source that an admin has signed in to. They are its workspace's credential.

use countersign_gate::{Credential, Departure, Failure, Keeper, Tokens, WorkspaceId};
use countersign_store::{Login, Principal, Store};
use futures::future::BoxFuture;

use crate::{Error, Result, Tools};

impl Tools {
    /// The browser will be sent back to `redirect`.
    pub async fn begin_sign_in(
        &self,
        admin: &Principal,
        name: &str,
        redirect: &str,
    ) -> Result<Departure> {
        let catalog = self.catalog().await?;
        let source = catalog.source(admin.workspace, name)?.open(Credential::Workspace).await?;
        Ok(source.begin_sign_in(redirect).await?)
    }

    /// `answer` is the address that the browser was sent back to.
    pub async fn finish_sign_in(
        &self,
        admin: &Principal,
        name: &str,
        attempt: &str,
        answer: &str,
    ) -> Result<()> {
        let (catalog, credential) = (self.catalog().await?, Credential::Workspace);
        let connected = catalog.source(admin.workspace, name)?;
        let fields = connected.open(credential).await?.finish_sign_in(attempt, answer).await?;

        let mut transaction = self.store.begin_audited().await?;
        let version = self.catalog().await?.source(admin.workspace, name)?.source.version;
        if version != connected.source.version {
            return Err(Error::Conflict("The source's settings changed. Sign in again.".into()));
        }
        let login = Login { workspace: admin.workspace, source: name.into(), credential, fields };
        transaction.put_login(admin.actor(), admin.user, &login).await?;
        Ok(transaction.commit().await?)
    }
}

pub(crate) struct StoredTokens {
    pub(crate) store: Store,
    pub(crate) workspace: WorkspaceId,
    pub(crate) source: String,
}

impl Keeper for StoredTokens {
    fn load(&self) -> BoxFuture<'_, Result<Option<Tokens>, Failure>> {
        Box::pin(async {
            let login = self.store.workspace_login(self.workspace, &self.source).await;
            Ok(login.map_err(unreachable)?.map(|login| login.fields))
        })
    }

    fn swap(&self, old: Tokens, new: Tokens) -> BoxFuture<'_, Result<bool, Failure>> {
        Box::pin(async move {
            let swapped = self.store.swap_workspace_login(self.workspace, &self.source, &old, &new);
            swapped.await.map_err(unreachable)
        })
    }
}

fn unreachable(_: countersign_store::Error) -> Failure {
    Failure::Rejected("The source's sign-in cannot be read or saved just now. Try again.".into())
}
