use countersign_model::discover;
use countersign_testkit::model::ScriptedModel;
use serde_json::{Value, json};

use crate::client;

async fn found(ollama_host: &str, variables: &[(&str, &str)]) -> Value {
    let env = |name: &str| match name {
        "OLLAMA_HOST" => Some(ollama_host.to_owned()),
        _ => variables.iter().find(|(it, _)| *it == name).map(|(_, value)| (*value).to_owned()),
    };
    let found = discover(&client(), env).await;
    found.into_iter().map(|found| (found.origin, json!(found.settings))).collect()
}

#[tokio::test]
async fn keys_are_offered_and_nothing_is_sent_with_them() {
    let server = ScriptedModel::start([]).await;
    let url = format!("{}/v1", server.url());
    let variables = [
        ("ANTHROPIC_API_KEY", "a\n"),
        ("OPENAI_API_KEY", "b"),
        ("OPENAI_BASE_URL", &url),
        ("AZURE_OPENAI_API_KEY", "c"),
        ("AZURE_OPENAI_ENDPOINT", &url),
        ("AZURE_OPENAI_DEPLOYMENT", "ours"),
        ("GEMINI_API_KEY", ""),
        ("GOOGLE_API_KEY", "d"),
    ];
    let expected = json!({
        "ANTHROPIC_API_KEY": { "provider": "anthropic", "name": "claude-sonnet-5", "key": "a" },
        "OPENAI_API_KEY": { "provider": "openai", "url": url, "name": "gpt-5.4", "key": "b" },
        "AZURE_OPENAI_API_KEY": { "provider": "azure", "url": url, "name": "ours", "key": "c" },
        "GOOGLE_API_KEY": { "provider": "gemini", "name": "gemini-flash-latest", "key": "d" },
    });
    assert_eq!(found(&format!("{url}/no-ollama"), &variables).await, expected);
    assert_eq!(server.paths(), [""; 0]);
}

#[tokio::test]
async fn a_key_is_not_offered_without_the_address_that_it_is_for() {
    let server = ScriptedModel::start([]).await;
    let variables =
        [("OPENAI_API_KEY", "a"), ("OPENAI_BASE_URL", "gateway"), ("AZURE_OPENAI_API_KEY", "b")];
    assert_eq!(found(&format!("{}/no-ollama", server.url()), &variables).await, json!({}));
}

#[tokio::test]
async fn ollama_offers_its_chat_models() {
    let server = ScriptedModel::start([]).await;
    let url = server.url();
    let settings = json!({ "provider": "ollama", "url": format!("{url}/"), "name": "scripted" });
    let expected = json!({ format!("Ollama at {url}"): settings });
    assert_eq!(found(url.trim_start_matches("http://"), &[]).await, expected);
}
