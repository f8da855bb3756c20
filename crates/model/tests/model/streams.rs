//! Streams as servers really send them.

use countersign_model::{Ending, Reply, Usage};
use countersign_testkit::model::{raw, says};
use serde_json::{Value, json};

use crate::{Scripted, call, continued, events};

async fn read(provider: &str, stream: String) -> Reply {
    Scripted::start(provider, [raw(stream)]).await.ask().await.unwrap()
}

/// The assistant's message, as it is sent in the request after `stream`.
async fn sent_back(provider: &str, stream: String) -> Value {
    let scripted = Scripted::start(provider, [raw(stream), says("Done.")]).await;
    scripted.send(&continued(scripted.ask().await.unwrap())).await.unwrap();
    let body = scripted.last_request();
    let messages = body["messages"].as_array().unwrap();
    messages.iter().find(|message| message["role"] == "assistant").unwrap().clone()
}

/// It has no finish reason, as from some servers.
fn chat(deltas: &[Value]) -> String {
    let chunks: Vec<_> = deltas.iter().map(|it| json!({ "choices": [{ "delta": it }] })).collect();
    events(&chunks) + "data: [DONE]\n\n"
}

fn piece(index: Option<u64>, id: &str, name: &str, arguments: Value) -> Value {
    let function = json!({ "name": name, "arguments": arguments });
    json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] })
}

#[tokio::test]
async fn null_arguments_and_an_empty_id_add_nothing() {
    let stream = chat(&[
        piece(Some(0), "a", "file_read", json!("{\"path\":")),
        piece(Some(0), "", "", Value::Null),
        piece(Some(0), "a", "file_read", json!("\"x\"}")),
        piece(Some(0), "", "", Value::Null),
    ]);
    assert_eq!(read("openai-compatible", stream).await.calls, [call("a", "x")]);
}

#[tokio::test]
async fn calls_are_told_apart_however_they_are_numbered() {
    let (x, y) = (json!({ "path": "x" }), json!("{\"path\":\"y\"}"));
    let two = |index, first, second| {
        vec![
            piece(index, first, "file_read", x.clone()),
            piece(index, second, "file_read", y.clone()),
        ]
    };
    let interleaved = vec![
        piece(Some(3), "call_0", "file_read", json!("{\"path\":")),
        piece(Some(7), "call_1", "file_read", y.clone()),
        piece(Some(3), "", "", json!("\"x\"}")),
    ];
    for deltas in [two(Some(0), "call_0", "call_1"), two(None, "", ""), interleaved] {
        let reply = read("openai-compatible", chat(&deltas)).await;
        assert_eq!(reply.calls, [call("call_0", "x"), call("call_1", "y")]);
    }
}

#[tokio::test]
async fn a_choice_without_a_delta_is_skipped() {
    let stream = events(&[
        json!({ "choices": [], "prompt_filter_results": [{ "prompt_index": 0 }] }),
        json!({ "choices": [{ "delta": { "content": "Hi" }, "finish_reason": "" }] }),
        json!({ "choices": [{ "delta": null, "finish_reason": "stop" }], "error": null }),
        json!({ "choices": [{ "content_filter_results": {}, "finish_reason": null }] }),
    ]);
    let reply = read("azure", stream).await;
    assert_eq!((reply.text.as_str(), reply.ending), ("Hi", Ending::Complete));
}

#[tokio::test]
async fn parts_are_text_and_null_usage_is_unknown() {
    let parts = json!([
        { "type": "thinking", "thinking": [{ "type": "text", "text": "Hmm." }] },
        { "type": "text", "text": "Hi " },
        { "type": "text", "text": "there" },
    ]);
    let stream = events(&[json!({
        "choices": [{ "delta": { "content": parts, "tool_calls": null }, "finish_reason": "stop" }],
        "usage": { "prompt_tokens": null, "completion_tokens": null, "prompt_tokens_details": null },
    })]);
    let reply = read("openai-compatible", stream).await;
    assert_eq!((reply.text.as_str(), reply.usage), ("Hi there", Usage::default()));
}

#[tokio::test]
async fn every_legal_spelling_of_an_event_is_read() {
    let stream = concat!(
        "\u{feff}data:{\"choices\":[{\"delta\":{\"content\":\"a\"}}]}\r\n\r\n",
        ": PROCESSING\n\nretry: 5\nid: 1\nevent: chunk\n",
        "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\" b\"}}]}\n\n\n",
        "data:\n\ndata: [DONE]",
    );
    assert_eq!(read("openrouter", stream.to_owned()).await.text, "a b");
}

#[tokio::test]
async fn a_filtered_reply_says_so() {
    let cases = [
        ("azure", json!({ "choices": [{ "finish_reason": "content_filter" }] })),
        ("anthropic", json!({ "type": "message_delta", "delta": { "stop_reason": "refusal" } })),
        ("gemini", json!({ "candidates": [{ "finishReason": "SAFETY" }] })),
        ("gemini", json!({ "promptFeedback": { "blockReason": "OTHER" } })),
    ];
    for (provider, document) in cases {
        assert_eq!(read(provider, events(&[document])).await.ending, Ending::Filtered);
    }
}

#[tokio::test]
async fn input_counts_the_whole_prompt_on_every_provider() {
    let anthropic = json!({
        "type": "message_delta",
        "delta": { "stop_reason": "end_turn" },
        "usage": {
            "input_tokens": 10,
            "output_tokens": 5,
            "cache_read_input_tokens": 70,
            "cache_creation_input_tokens": 20,
        },
    });
    let openrouter = json!({
        "choices": [{ "finish_reason": "stop" }],
        "usage": {
            "prompt_tokens": 100,
            "completion_tokens": 5,
            "prompt_tokens_details": { "cached_tokens": 70, "cache_write_tokens": 20 },
        },
    });
    let gemini = json!({
        "candidates": [{ "finishReason": "STOP" }],
        "usageMetadata": {
            "promptTokenCount": 100,
            "candidatesTokenCount": 2,
            "thoughtsTokenCount": 3,
            "cachedContentTokenCount": 70,
        },
    });
    let cases = [
        ("anthropic", anthropic, Some(20)),
        ("openrouter", openrouter, Some(20)),
        ("gemini", gemini, None),
    ];
    for (provider, document, cache_write) in cases {
        let expected =
            Usage { input: Some(100), output: Some(5), cache_read: Some(70), cache_write };
        assert_eq!(read(provider, events(&[document])).await.usage, expected, "{provider}");
    }
}

#[tokio::test]
async fn streamed_reasoning_goes_back_whole() {
    let detail = |fields: Value| json!({ "reasoning_details": [fields] });
    let encrypted = json!({ "type": "reasoning.encrypted", "data": "ZW5j", "index": 1 });
    let extra = json!({ "google": { "thought_signature": "Z2Vt" } });
    let function = json!({ "name": "file_list", "arguments": "{}" });
    let call =
        json!({ "type": "function", "id": "a", "function": function, "extra_content": extra });
    let stream = chat(&[
        detail(json!({ "type": "reasoning.text", "text": "Let ", "signature": "", "index": 0 })),
        detail(json!({ "type": "reasoning.text", "text": "me.", "index": 0 })),
        detail(json!({ "type": "reasoning.text", "text": null, "signature": "c2ln", "index": 0 })),
        detail(encrypted.clone()),
        json!({ "reasoning_content": "Let " }),
        json!({ "reasoning_content": "me.", "tool_calls": [call] }),
    ]);
    let text =
        json!({ "type": "reasoning.text", "text": "Let me.", "signature": "c2ln", "index": 0 });
    let expected = json!({
        "role": "assistant",
        "content": null,
        "tool_calls": [call],
        "reasoning_details": [text, encrypted],
        "reasoning_content": "Let me.",
    });
    assert_eq!(sent_back("openrouter", stream).await, expected);
}

#[tokio::test]
async fn interleaved_thinking_keeps_its_place() {
    let blocks = [
        json!({ "type": "thinking", "thinking": "First a.", "signature": "b25l" }),
        json!({ "type": "text", "text": "Reading." }),
        json!({ "type": "tool_use", "id": "a", "name": "file_read", "input": { "path": "a" } }),
        json!({ "type": "redacted_thinking", "data": "dHdv" }),
        json!({ "type": "tool_use", "id": "b", "name": "file_list", "input": {} }),
    ];
    let start = |(index, block)| json!({ "type": "content_block_start", "index": index, "content_block": block });
    let mut documents: Vec<Value> = blocks.iter().enumerate().map(start).collect();
    documents.extend([json!({ "type": "not_invented_yet" }), json!({ "type": "message_stop" })]);
    assert_eq!(sent_back("anthropic", events(&documents)).await["content"], json!(blocks));
}
