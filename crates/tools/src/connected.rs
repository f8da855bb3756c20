//! A source, with the code for its kind and the credentials that open it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use countersign_gate::{self as gate, Credential, Field, Host, Kind, Refusal, ToolInfo, UserId};
use countersign_redact::Redacted;
use countersign_store::{Refused, Source};
use serde_json::{Map, Value};
use tokio::sync::OnceCell;

use crate::discovery::Listing;
use crate::{Error, Result};

pub(crate) type Fields = Map<String, Value>;

pub struct Connected {
    pub source: Source,
    pub kind: Arc<Kind>,
    /// Whether the owner allows changes to its kind.
    pub available: bool,
    /// Whether an admin has signed in to it for the workspace.
    pub signed_in: bool,
    pub(crate) listing: Listing,
    host: Host,
    logins: HashMap<Credential, Login>,
}

/// It is opened when it is first used.
#[derive(Default)]
struct Login {
    fields: Fields,
    opened: Mutex<Opened>,
}

type Opened = Arc<OnceCell<Arc<gate::Source>>>;

impl Login {
    fn opened(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connected {
    pub(crate) fn new(source: Source, kind: Arc<Kind>, available: bool, host: Host) -> Self {
        // Without personal credentials, the source's own settings are all that it needs.
        let logins = (!kind.is_personal()).then(|| (Credential::Workspace, Login::default()));
        Self {
            source,
            kind,
            available,
            signed_in: false,
            listing: Listing::default(),
            host,
            logins: logins.into_iter().collect(),
        }
    }

    pub(crate) fn add_login(&mut self, credential: Credential, fields: Fields) {
        if self.kind.is_personal() {
            self.logins.insert(credential, Login { fields, ..Login::default() });
        } else {
            // Its connector reads the tokens from the store, as they change at any time.
            self.signed_in = true;
        }
    }

    pub(crate) fn login(&self, credential: Credential) -> Option<&Fields> {
        self.logins.get(&credential).map(|login| &login.fields)
    }

    /// The credential with which a person's calls act. There is no falling back to another.
    pub fn credential_for(&self, user: UserId) -> Credential {
        if self.kind.is_personal() { Credential::Personal(user) } else { Credential::Workspace }
    }

    pub(crate) async fn open(&self, credential: Credential) -> Result<Arc<gate::Source>> {
        let login =
            self.logins.get(&credential).ok_or_else(|| self.refuses(Refusal::NoCredential))?;
        let open = async || {
            let settings = self.source.settings.clone().into_iter().chain(login.fields.clone());
            self.kind.open(&settings.collect(), self.host.clone()).await.map(Arc::new)
        };
        let opened = login.opened().clone();
        Ok(opened.get_or_try_init(open).await?.clone())
    }

    /// Lets go of its connections and processes, which end with the calls that are under way.
    pub(crate) fn close(&self) {
        for login in self.logins.values() {
            *login.opened() = Opened::default();
        }
    }

    /// Tests the connection, and says what it found.
    pub async fn check(&self, credential: Credential) -> Result<Redacted> {
        Ok(self.open(credential).await?.check().await?)
    }

    /// Its settings, less the secrets.
    pub fn public_settings(&self) -> Fields {
        self.without_secrets(&self.source.settings)
    }

    /// A saved credential, less its secrets.
    pub fn public_login(&self, credential: Credential) -> Option<Fields> {
        self.login(credential)
            .filter(|_| self.kind.is_personal())
            .map(|fields| self.without_secrets(fields))
    }

    pub(crate) fn without_secrets(&self, fields: &Fields) -> Fields {
        let mut fields = fields.clone();
        for secret in self.kind.fields(Field::Secret) {
            fields.shift_remove(secret);
        }
        fields
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&ToolInfo> {
        self.kind.tools.iter().find(|tool| tool.name == name)
    }

    pub(crate) fn refuses(&self, refusal: Refusal) -> Error {
        Error::Refused(Refused { source: self.source.name.clone(), refusal })
    }
}
