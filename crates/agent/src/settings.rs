//! The sections of the settings that the agent works from.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use countersign_model::{self as model, Model};
use countersign_redact::Secret;
use countersign_store::Section;
use countersign_tools::Catalog;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Agent, Error, Result};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Models {
    default: Option<String>,
    named: BTreeMap<String, model::Settings>,
}

impl Section for Models {
    const NAME: &str = "models";

    fn secrets(&self) -> Vec<Secret> {
        self.named.values().filter_map(|settings| settings.key.clone()).collect()
    }
}

impl Models {
    pub fn iter(&self) -> impl Iterator<Item = (&String, &model::Settings)> {
        self.named.iter()
    }

    pub fn default_name(&self) -> Option<&str> {
        self.default.as_deref()
    }

    /// The model with this name, or else the default one.
    pub fn get(&self, name: Option<&str>) -> Result<&model::Settings> {
        let Some(name) = name.or(self.default_name()) else {
            return Err(Error::Conflict(
                "No model is configured. The owner can add one in Settings > Models, or under [model] \
                 in a settings file."
                    .into(),
            ));
        };
        let found = self.named.get(name);
        found.ok_or_else(|| {
            Error::NotFound(format!("There is no model named {name:?}. Choose another."))
        })
    }

    /// Settings without a key keep the saved one, unless it would then go to another address.
    pub fn with_saved_key(&self, name: &str, mut settings: model::Settings) -> model::Settings {
        let same_address =
            |old: &&model::Settings| (old.provider, &old.url) == (settings.provider, &settings.url);
        let saved = self.named.get(name).filter(same_address).and_then(|old| old.key.clone());
        settings.key = settings.key.or(saved);
        settings
    }

    pub fn put(&mut self, name: &str, settings: model::Settings, make_default: bool) -> Result<()> {
        let settings = self.with_saved_key(name, settings);
        settings.validate().map_err(Error::Invalid)?;
        self.named.insert(name.to_owned(), settings);
        if make_default || self.default.is_none() {
            self.default = Some(name.to_owned());
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.get(Some(name))?;
        self.named.remove(name);
        if self.default_name() == Some(name) {
            self.default = self.named.keys().next().cloned();
        }
        Ok(())
    }
}

/// How far the agent may go by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AgentSettings")]
pub struct Limits {
    /// How many model calls one answer may take before the agent asks whether to go on.
    pub max_iterations: MaxIterations,
}

impl Section for Limits {
    const NAME: &str = "agent";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", expecting = "a number above 0, or \"unlimited\"")]
pub enum MaxIterations {
    Unlimited,
    #[serde(untagged)]
    Count(NonZeroU32),
}

impl Default for MaxIterations {
    fn default() -> Self {
        Self::Count(NonZeroU32::MIN.saturating_add(49))
    }
}

impl MaxIterations {
    pub fn count(self) -> Option<u32> {
        match self {
            Self::Unlimited => None,
            Self::Count(count) => Some(count.get()),
        }
    }
}

/// Both sections, as of one revision.
pub struct Configuration {
    pub models: Models,
    pub limits: Limits,
    pub catalog: Arc<Catalog>,
}

impl Configuration {
    pub fn connect(&self, settings: model::Settings) -> Result<Model> {
        Model::new(settings, self.catalog.client()?)
            .map_err(|error| Error::Invalid(error.to_string()))
    }
}

impl Agent {
    pub async fn configuration(&self) -> Result<Arc<Configuration>> {
        let catalog = self.tools.catalog().await?;
        let mut cached = self.configuration.lock().await;
        if let Some(current) =
            cached.as_ref().filter(|cached| cached.catalog.revision >= catalog.revision)
        {
            return Ok(current.clone());
        }
        let (models, limits) = (self.store.setting().await?, self.store.setting().await?);
        Ok(cached.insert(Arc::new(Configuration { models, limits, catalog })).clone())
    }
}
