//! First use: offers the models that this machine is set up for.

use anyhow::{Context, Result, ensure};
use countersign_gate::Role;
use countersign_model::{Found, discover};
use countersign_net as net;
use countersign_server::api::{Model, Session, Settings};
use reqwest::Method;

use crate::client::Client;
use crate::terminal::prompt::{self, choice};
use crate::terminal::style::{GOOD, KEY, PLAIN, QUIET, STRONG};
use crate::terminal::{Sheet, note, show, span};

pub(super) async fn ensure_model(client: &Client, session: &Session) -> Result<()> {
    if !client.api.all::<Model>("/models").await?.is_empty() {
        return Ok(());
    }
    ensure!(session.role == Role::Owner, "No model is configured. Ask the owner to add one.");
    ensure!(prompt::is_possible(), how_to_configure(client));
    let http = net::Client::new(&net::Settings::default())?;
    let found = discover(&http, |name| std::env::var(name).ok()).await;
    ensure!(!found.is_empty(), how_to_configure(client));

    let chosen = choose(client, &found).await?.with_context(|| how_to_configure(client))?;
    let settings = Settings { model: Some(chosen.settings.clone()), ..Settings::default() };
    client.api.send::<()>(Method::PATCH, "/settings", &settings).await?;
    show([span(GOOD, "✓ "), span(PLAIN, format!("Using {}.", chosen.settings.name))]);
    show([]);
    Ok(())
}

async fn choose<'a>(client: &Client, found: &'a [Found]) -> Result<Option<&'a Found>> {
    let mut sheet = Sheet::from([span(PLAIN, "No model is configured yet. This machine has:")]);
    for (number, Found { origin, settings }) in (1..).zip(found) {
        let address = settings.url.as_ref().map(|url| url.origin().ascii_serialization());
        let address = address.filter(|address| !origin.contains(address));
        let address = address.map(|address| format!(", at {address}")).unwrap_or_default();
        let body = [span(STRONG, &settings.name), span(QUIET, format!("  from {origin}{address}"))];
        let lead = if found.len() > 1 { format!("  {number}  ") } else { "  ".to_owned() };
        sheet.item([span(KEY, lead)], body);
    }
    show(sheet);
    let keeper = if client.is_local() { "in the data folder" } else { "on the server" };
    note(format!(
        "The model is sent what you ask and what the agent reads. A key is kept encrypted {keeper}."
    ));
    if let [only] = found {
        return Ok(prompt::confirm("Use it?").await?.then_some(only));
    }
    show([span(STRONG, "Use which?")]);
    let numbered = (1..).zip(found).map(|(key, it)| choice(key, &it.settings.name, Some(it)));
    let choices: Vec<_> = numbered.chain([choice('n', "none", None)]).collect();
    Ok(prompt::choose(&choices).await?.flatten())
}

fn how_to_configure(client: &Client) -> String {
    let apply = client.invocation.of("apply countersign.toml");
    format!(
        r#"No model is configured.

In a terminal, this command offers the model of a running Ollama, or of ANTHROPIC_API_KEY,
OPENAI_API_KEY, GEMINI_API_KEY, OPENROUTER_API_KEY or AZURE_OPENAI_API_KEY.

Or write countersign.toml, and run `{apply}`:

  [model]
  provider = "openai-compatible"  # or anthropic, openai, azure, gemini, openrouter, ollama
  url = "http://127.0.0.1:8080/v1"
  name = "my-model"
  key = "env:MODEL_KEY""#
    )
}
