//! Finds the models that this machine is already set up for.

use std::time::Duration;

use countersign_net::Client;
use countersign_redact::Secret;
use reqwest::Method;
use serde::Deserialize;
use url::Url;

use crate::{Provider, Settings};

const OLLAMA_PORT: u16 = 11434;
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Where it came from: a variable's name, or "Ollama at" an address.
    pub origin: String,
    pub settings: Settings,
}

struct Convention {
    provider: Provider,
    key_variables: &'static [&'static str],
    url_variable: &'static str,
    model: &'static str,
}

const CONVENTIONS: [Convention; 5] = [
    Convention {
        provider: Provider::Anthropic,
        key_variables: &["ANTHROPIC_API_KEY"],
        url_variable: "ANTHROPIC_BASE_URL",
        model: "claude-sonnet-5",
    },
    Convention {
        provider: Provider::OpenAi,
        key_variables: &["OPENAI_API_KEY"],
        url_variable: "OPENAI_BASE_URL",
        model: "gpt-5.4",
    },
    Convention {
        provider: Provider::Azure,
        key_variables: &["AZURE_OPENAI_API_KEY"],
        url_variable: "AZURE_OPENAI_ENDPOINT",
        model: "gpt-5.4",
    },
    Convention {
        provider: Provider::Gemini,
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        url_variable: "GOOGLE_GEMINI_BASE_URL",
        model: "gemini-flash-latest",
    },
    Convention {
        provider: Provider::OpenRouter,
        key_variables: &["OPENROUTER_API_KEY"],
        url_variable: "OPENROUTER_BASE_URL",
        model: "anthropic/claude-sonnet-5",
    },
];

/// Reads the usual variables, and asks Ollama for its list of models. Nothing else is sent.
pub async fn discover(client: &Client, env: impl Fn(&str) -> Option<String>) -> Vec<Found> {
    let env = move |name: &str| env(name).filter(|value| !value.trim().is_empty());
    let mut found: Vec<Found> = CONVENTIONS.iter().filter_map(|known| known.find(&env)).collect();
    if let Some(url) = ollama_url(&env("OLLAMA_HOST").unwrap_or_default()) {
        found.extend(ollama_models(client, url).await.unwrap_or_default());
    }
    found
}

impl Convention {
    fn find(&self, env: impl Fn(&str) -> Option<String>) -> Option<Found> {
        let (variable, key) =
            self.key_variables.iter().find_map(|name| Some((name, env(name)?)))?;
        // A key meant for an address that does not parse must not go to the default one.
        let url = env(self.url_variable).map(|url| url.parse()).transpose().ok()?;
        let deployment =
            env("AZURE_OPENAI_DEPLOYMENT").filter(|_| self.provider == Provider::Azure);
        let defaults = Settings::new(self.provider, deployment.as_deref().unwrap_or(self.model));
        let settings = Settings { url, key: Some(Secret::new(key.trim())), ..defaults };
        settings.validate().ok()?;
        Some(Found { origin: (*variable).to_owned(), settings })
    }
}

/// OLLAMA_HOST is also where Ollama listens, so it may lack a scheme, a host or a port.
fn ollama_url(variable: &str) -> Option<Url> {
    let address = match variable.trim() {
        whole if whole.contains("://") => whole.to_owned(),
        "" => format!("http://127.0.0.1:{OLLAMA_PORT}"),
        port if port.starts_with(':') => format!("http://127.0.0.1{port}"),
        host if host.ends_with(']') || !host.contains(':') => {
            format!("http://{host}:{OLLAMA_PORT}")
        }
        host_and_port => format!("http://{host_and_port}"),
    };
    let mut url = Url::parse(&address).ok()?;
    if matches!(url.host_str()?, "0.0.0.0" | "[::]") {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url)
}

#[derive(Deserialize)]
struct Installed {
    models: Vec<InstalledModel>,
}

#[derive(Deserialize)]
struct InstalledModel {
    name: String,
    details: Option<Details>,
}

#[derive(Deserialize)]
struct Details {
    family: String,
}

impl InstalledModel {
    fn can_chat(&self) -> bool {
        let is_encoder = self.details.as_ref().is_some_and(|it| it.family.contains("bert"));
        !is_encoder && !self.name.contains("embed")
    }
}

async fn ollama_models(client: &Client, url: Url) -> Option<Vec<Found>> {
    let address = url.as_str().trim_end_matches('/');
    let request = client.request(Method::GET, format!("{address}/api/tags").parse().ok()?).ok()?;
    let response = request.timeout(OLLAMA_TIMEOUT).send().await.ok()?;
    let installed: Installed = response.json().await.ok()?;
    let found = installed.models.into_iter().filter(InstalledModel::can_chat).map(|model| Found {
        origin: format!("Ollama at {address}"),
        settings: Settings {
            url: Some(url.clone()),
            ..Settings::new(Provider::Ollama, model.name)
        },
    });
    Some(found.filter(|found| found.settings.validate().is_ok()).collect())
}

#[cfg(test)]
mod tests {
    use super::ollama_url;

    #[test]
    fn ollama_host_is_read_as_ollama_reads_it() {
        let cases = [
            ("", "http://127.0.0.1:11434/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("[::]:9000", "http://127.0.0.1:9000/"),
            (":9000", "http://127.0.0.1:9000/"),
            ("[::1]", "http://[::1]:11434/"),
            ("gpu.example:80", "http://gpu.example/"),
            ("https://gpu.example/ollama", "https://gpu.example/ollama"),
        ];
        for (variable, expected) in cases {
            assert_eq!(ollama_url(variable).unwrap().as_str(), expected);
        }
    }
}
