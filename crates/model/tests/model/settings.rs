use countersign_model::Settings;
use countersign_testkit::model::{MODEL_KEY, PROVIDERS, says};
use serde_json::json;

use crate::Scripted;

#[test]
fn settings_are_written_as_they_were_read() {
    for provider in PROVIDERS {
        let written = json!({ "provider": provider, "name": "a" });
        let settings: Settings = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(json!(settings), written);
    }
}

#[test]
fn a_mistake_is_named_with_its_fix() {
    let cases = [
        (
            json!({ "provider": "azure", "name": "a", "key": "k" }),
            "This provider needs a `url`, such as https://my-resource.openai.azure.com.",
        ),
        (
            json!({ "provider": "ollama", "name": "a", "url": "localhost:11434" }),
            "The model's `url` must start with http:// or https://, as http://127.0.0.1:11434 does.",
        ),
        (
            json!({ "provider": "ollama", "name": "a", "url": "http://me:secret@gpu.example" }),
            "The model's `url` must not hold a user name or password. Use `key`.",
        ),
        (
            json!({ "provider": "ollama", "name": " " }),
            "The model needs a `name`, spelled as its provider spells it.",
        ),
        (json!({ "provider": "gemini", "name": "a", "key": "\n" }), "This provider needs a `key`."),
        (
            json!({ "provider": "gemini", "name": "a", "key": "“key”" }),
            "The model's `key` holds a character that no key has. Copy it again.",
        ),
        (
            json!({ "provider": "ollama", "name": "a", "context_tokens": 0 }),
            "`context_tokens` must be at least 1. Leave it out for the default.",
        ),
        (
            json!({ "provider": "ollama", "name": "a", "reasoning_effort": "high" }),
            "This provider does not take `reasoning_effort`. Leave it out.",
        ),
    ];
    for (written, message) in cases {
        let settings: Settings = serde_json::from_value(written).unwrap();
        assert_eq!(settings.validate(), Err(message.to_owned()));
    }
}

#[tokio::test]
async fn a_key_from_a_file_may_end_in_a_line_break() {
    let changes = json!({ "key": format!("{MODEL_KEY}\r\n") });
    let scripted = Scripted::with("anthropic", changes, [says("OK")]).await;
    assert_eq!(scripted.ask().await.unwrap().text, "OK");
}
