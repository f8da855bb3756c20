//! Commands for whoever can read the data folder. They work straight on the store.

use std::io::IsTerminal;

use anyhow::{Context, Result, bail, ensure};
use countersign_gate::{Mode, Role};
use countersign_server::sign_in_link;
use countersign_store::{Actor, Clock, NewToken, Scope};

use super::one_of;
use crate::Installation;
use crate::announcement::Running;
use crate::terminal::{note, print_text};

#[derive(clap::Subcommand)]
pub(super) enum User {
    /// Add a user to the default workspace
    Add {
        /// A name that no other user has
        name: String,
        /// What they may do. Each role can do all that the one before it can
        #[arg(long, value_parser = one_of::<Role>())]
        role: Role,
    },
}

#[derive(clap::Subcommand)]
pub(super) enum Token {
    /// Make a token, and print it
    Create {
        /// Whose token it is [default: the owner, who is made if there is none]
        #[arg(long, value_name = "NAME")]
        user: Option<String>,
        /// Where it is accepted
        #[arg(long, default_value = "api", value_parser = ["api", "mcp"])]
        scope: String,
        /// Caps whatever is done with the token
        #[arg(long, default_value = "ask", value_parser = one_of::<Mode>())]
        mode: Mode,
    },
}

impl User {
    pub(super) async fn run(self, installation: &Installation) -> Result<()> {
        let Self::Add { name, role } = self;
        ensure!(!name.trim().is_empty(), "A user needs a name.");
        let store = installation.open(Clock::system()).await?;
        let transaction = store.begin_audited().await?;
        if store.user_named(&name).await?.is_some() {
            bail!("There is already a user named {name}. Choose another name.");
        }
        transaction.add_user(Actor::OPERATOR, &name, role).await?;
        transaction.commit().await?;
        print_text(&format!("Added {name} as {role}.\n"))?;
        Ok(store.close().await?)
    }
}

impl Token {
    pub(super) async fn run(self, installation: &Installation) -> Result<()> {
        let Self::Create { user, scope, mode } = self;
        let store = installation.open(Clock::system()).await?;
        let user = match user {
            Some(name) => {
                let missing = || {
                    format!("There is no user named {name}. Add one with `countersign user add`.")
                };
                store.user_named(&name).await?.with_context(missing)?.id
            }
            None => store.ensure_owner().await?,
        };
        let workspace = store.default_workspace().await?.id;
        let new =
            NewToken { workspace, user, scope: scope.parse::<Scope>()?, mode, lifetime: None };
        let transaction = store.begin_audited().await?;
        let token = transaction.create_token(Actor::OPERATOR, new).await?;
        transaction.commit().await?;
        print_text(&format!("{}\n", token.expose()))?;
        Ok(store.close().await?)
    }
}

pub(super) async fn open(installation: &Installation) -> Result<()> {
    let store = installation.open(Clock::system()).await?;
    let running = Running::find(&installation.folder()?, &store)
        .context("No server is running on this data folder. Start one with `countersign serve`.")?;
    let workspace = store.default_workspace().await?.id;
    let link = sign_in_link(&store, &running.url, workspace, store.ensure_owner().await?).await?;
    print_text(&format!("{link}\n"))?;
    if std::io::stdout().is_terminal() && open::that_detached(&link).is_err() {
        note("No browser could be started. Open the link yourself. It works once.");
    }
    Ok(store.close().await?)
}
