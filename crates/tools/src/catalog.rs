//! The configured sources, as of one revision of the settings.

use std::path::PathBuf;
use std::sync::Arc;

use countersign_gate::{self as gate, Failure, Host, Kind, ToolInfo, WorkspaceId};
use countersign_redact::{Redactor, Secret};
use countersign_store::{Draft, Source};
use tokio::sync::OnceCell;

use crate::{Error, Result, Tools, fields_with_format};

pub struct Catalog {
    pub revision: i64,
    /// Knows every configured credential.
    pub redactor: Redactor,
    sources: Vec<Connected>,
    /// Files that only one kind of source may open, with that kind.
    owned_files: Vec<(&'static str, PathBuf)>,
}

/// A source, with the code for its kind. It is opened when it is first used.
pub struct Connected {
    pub source: Source,
    pub kind: Arc<Kind>,
    host: Host,
    opened: OnceCell<gate::Source>,
}

impl Connected {
    pub async fn open(&self) -> Result<&gate::Source, Failure> {
        let open =
            async || self.kind.open(&self.source.settings.clone().into(), self.host.clone()).await;
        self.opened.get_or_try_init(open).await
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&ToolInfo> {
        self.kind.tools.iter().find(|tool| tool.name == name)
    }
}

impl Catalog {
    pub fn sources(&self, workspace: WorkspaceId) -> impl Iterator<Item = &Connected> {
        self.sources.iter().filter(move |connected| connected.source.workspace == workspace)
    }

    pub fn source(&self, workspace: WorkspaceId, name: &str) -> Result<&Connected> {
        let found = self.sources(workspace).find(|connected| connected.source.name == name);
        found.ok_or_else(|| Error::NotFound(format!("There is no source named {name:?}.")))
    }

    /// The source that a change was planned for, unless it has been pointed elsewhere since.
    pub(crate) fn source_of(&self, draft: &Draft) -> Result<&Connected> {
        let found = self.source(draft.workspace, &draft.source).ok();
        found.filter(|connected| connected.source.version == draft.source_version).ok_or_else(
            || {
                let name = &draft.source;
                Error::Conflict(format!("The source {name} was removed, or its settings changed."))
            },
        )
    }
}

impl Tools {
    /// The catalog as it is now. Every use asks the store, so that a switch acts at once on every
    /// node.
    pub async fn catalog(&self) -> Result<Arc<Catalog>> {
        let revision = self.store.settings_revision().await?;
        let mut cached = self.catalog.lock().await;
        match &*cached {
            Some(catalog) if catalog.revision >= revision => Ok(catalog.clone()),
            _ => Ok(cached.insert(Arc::new(self.load_catalog(revision).await?)).clone()),
        }
    }

    async fn load_catalog(&self, revision: i64) -> Result<Catalog> {
        let mut secrets = self.store.setting_secrets().await?;
        let (mut sources, mut owned_files) = (Vec::new(), Vec::new());
        for source in self.store.sources().await? {
            let kind = self.kind(&source.kind)?;
            let fields = fields_with_format(&kind.settings_schema, "password");
            let values = fields.filter_map(|field| source.settings.get(field)?.as_str());
            secrets.extend(values.map(Secret::new));
            let files = kind.own_files(&source.settings.clone().into());
            owned_files.extend(files.into_iter().map(|path| (kind.name, path)));
            sources.push((source, kind.clone()));
        }
        let redactor = Redactor::new(self.store.placeholder_key(), &secrets);
        let mut catalog = Catalog { revision, redactor, sources: Vec::new(), owned_files };
        for (source, kind) in sources {
            catalog.sources.push(self.connect(&catalog, source, kind));
        }
        Ok(catalog)
    }

    pub(crate) fn connect(&self, catalog: &Catalog, source: Source, kind: Arc<Kind>) -> Connected {
        let foreign = catalog.owned_files.iter().filter(|(owner, _)| *owner != kind.name);
        let private_paths = self.private_paths.iter().chain(foreign.map(|(_, path)| path));
        let host = Host {
            redactor: catalog.redactor.clone(),
            private_paths: private_paths.cloned().collect(),
        };
        Connected { source, kind, host, opened: OnceCell::new() }
    }

    pub(crate) fn kind(&self, name: &str) -> Result<&Arc<Kind>> {
        self.kinds.iter().find(|kind| kind.name == name).ok_or_else(|| {
            let known: Vec<_> = self.kinds.iter().map(|kind| kind.name).collect();
            let known = known.join(", ");
            Error::Invalid(format!(
                "There is no kind of source called {name:?}. The kinds are: {known}."
            ))
        })
    }
}
