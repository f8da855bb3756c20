//! Awkward conversations. The scripted server refuses what real providers refuse.

use countersign_model::{Call, Message};
use countersign_testkit::model::{PROVIDERS, says};
use serde_json::json;

use crate::{Scripted, assistant, call, result, user};

fn awkward() -> Vec<Message> {
    let long = "x".repeat(41);
    let nameless = Call { name: "multi tool.use".to_owned(), ..call("call00001", "e") };
    vec![
        user("Read them."),
        assistant(" \n", &[call("same", "a"), call("same", "b"), call("", "c")]),
        result("same", "1"),
        result("same", "2"),
        result("", ""),
        assistant("", &[call("functions.read:0", "d"), nameless, call(&long, "f")]),
        result("functions.read:0", "4"),
        result("call00001", "5"),
        result(&long, "Stopped."),
        assistant("", &[]),
        user(""),
        user("continue"),
        assistant("Going", &[]),
        assistant("on.", &[call("same", "g")]),
        result("same", "7"),
    ]
}

#[tokio::test]
async fn every_provider_accepts_an_awkward_history() {
    for provider in PROVIDERS {
        let scripted = Scripted::start(provider, [says("Done.")]).await;
        assert_eq!(scripted.send(&awkward()).await.unwrap().text, "Done.", "{provider}");
        let results = ["1", "2", "(no output)", "4", "5", "Stopped.", "7"];
        assert_eq!(scripted.server.tool_results(), results, "{provider}");
    }
}

#[tokio::test]
async fn neighbours_are_merged_without_losing_a_word() {
    let scripted = Scripted::start("openai", [says("Done.")]).await;
    let messages = [
        user("One"),
        assistant(" ", &[]),
        user("two"),
        assistant("three", &[]),
        assistant("four", &[]),
        user(" "),
    ];
    scripted.send(&messages).await.unwrap();
    let expected = json!([
        { "role": "system", "content": "Be brief." },
        { "role": "user", "content": "One\n\ntwo" },
        { "role": "assistant", "content": "three\n\nfour" },
        { "role": "user", "content": "(empty message)" },
    ]);
    assert_eq!(scripted.last_request()["messages"], expected);
}

#[tokio::test]
async fn a_longer_conversation_starts_with_the_same_bytes() {
    let messages = awkward();
    for provider in PROVIDERS {
        let scripted = Scripted::start(provider, [says("A"), says("B"), says("C")]).await;
        let mut earlier = String::new();
        for length in [5, 12, 15] {
            scripted.send(&messages[..length]).await.unwrap();
            // Anthropic's marks move along, and are no part of the cached prefix.
            let mark = r#","cache_control":{"type":"ephemeral"}"#;
            let body = scripted.last_request().to_string().replace(mark, "");
            assert!(body.starts_with(&earlier), "{provider}: {earlier}\n{body}");
            earlier = body.strip_suffix("]}").unwrap().to_owned();
        }
    }
}

#[tokio::test]
async fn the_scripted_server_refuses_a_call_without_a_result() {
    let messages = [user("Read it."), assistant("", &[call("a", "a")]), user("continue")];
    for provider in PROVIDERS {
        let error =
            Scripted::start(provider, [says("No.")]).await.send(&messages).await.unwrap_err();
        assert!(error.to_string().contains("a tool call has no result"), "{provider}: {error}");
    }
}
