//! Adding sources and changing their settings.

use countersign_gate::{Mode, Switches, UserId, WorkspaceId};
use countersign_redact::Redacted;
use countersign_store::{Actor, Source, SourceVersion, Transaction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Catalog, Connected, Error, Result, Tools};

const MAX_NAME_CHARS: usize = 64;

/// The settings to give a source. What is left out stays as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourcePatch {
    /// Needed for a new source, and fixed from then on.
    pub kind: Option<String>,
    pub read: Option<bool>,
    pub write: Option<bool>,
    pub ceiling: Option<Mode>,
    pub untrusted: Option<bool>,
    /// The settings of its kind. Null removes one.
    #[serde(default)]
    pub settings: Map<String, Value>,
}

/// The names of a schema's properties that have a `format`, such as `path` or `password`.
pub fn fields_with_format<'a>(schema: &'a Value, format: &'a str) -> impl Iterator<Item = &'a str> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.filter(move |(_, field)| field["format"] == format).map(|(name, _)| name.as_str())
}

impl Connected {
    /// Its settings, less the secrets.
    pub fn public_settings(&self) -> Map<String, Value> {
        let mut settings = self.source.settings.clone();
        for secret in fields_with_format(&self.kind.settings_schema, "password") {
            settings.shift_remove(secret);
        }
        settings
    }

    /// Tests the connection, and says what it found.
    pub async fn check(&self) -> Result<Redacted> {
        Ok(self.open().await?.check().await?)
    }
}

impl Tools {
    /// Stores the patched source, and says whether it differs. After the commit, call
    /// [`recheck`](Self::recheck).
    pub async fn save_source(
        &self,
        transaction: &mut Transaction,
        actor: Actor,
        user: UserId,
        workspace: WorkspaceId,
        name: &str,
        patch: SourcePatch,
    ) -> Result<bool> {
        let catalog = self.catalog().await?;
        let Connected { source, .. } = self.patched_source(&catalog, workspace, name, patch)?;
        let same = catalog.source(workspace, name).is_ok_and(|saved| saved.source == source);
        if !same {
            transaction.put_source(actor, user, &source).await?;
        }
        Ok(!same)
    }

    /// The source that a patch would make. Nothing is stored, and nothing is contacted.
    pub fn patched_source(
        &self,
        catalog: &Catalog,
        workspace: WorkspaceId,
        name: &str,
        patch: SourcePatch,
    ) -> Result<Connected> {
        let mut source = match (catalog.source(workspace, name), &patch.kind) {
            (Ok(existing), _) => existing.source.clone(),
            (Err(_), Some(kind)) => self.new_source(workspace, name, kind)?,
            (Err(missing), None) => return Err(missing),
        };
        if patch.kind.is_some_and(|kind| kind != source.kind) {
            return Err(Error::Invalid(format!(
                "The source {name} is of kind {}, and stays so. Remove it, or use another name.",
                source.kind
            )));
        }
        let was = source.switches;
        source.switches = Switches {
            read: patch.read.unwrap_or(was.read),
            write: patch.write.unwrap_or(was.write),
            ceiling: patch.ceiling.unwrap_or(was.ceiling),
            untrusted: patch.untrusted.unwrap_or(was.untrusted),
        };
        let mut settings = source.settings.clone();
        settings.extend(patch.settings);
        settings.retain(|_, value| !value.is_null());
        let kind = self.kind(&source.kind)?;
        kind.validate(&settings.clone().into()).map_err(|cause| {
            let cause = catalog.redactor.redact(&cause);
            Error::Invalid(format!("The settings of {name} are not valid: {cause}."))
        })?;
        if settings != source.settings {
            (source.settings, source.version) = (settings, SourceVersion::generate());
        }
        Ok(self.connect(catalog, source, kind.clone()))
    }

    fn new_source(&self, workspace: WorkspaceId, name: &str, kind: &str) -> Result<Source> {
        let plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
        if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || !name.chars().all(plain) {
            return Err(Error::Invalid(format!(
                "{name:?} cannot name a source. Use up to {MAX_NAME_CHARS} letters, digits, - and _."
            )));
        }
        Ok(Source {
            workspace,
            name: name.to_owned(),
            kind: kind.to_owned(),
            version: SourceVersion::generate(),
            switches: Switches::initial(self.kind(kind)?.default_ceiling),
            settings: Map::new(),
        })
    }
}
