use serde::Deserialize;
use serde_json::Value;

use crate::draft::{Draft, DraftCall};
use crate::history::unless_blank;
use crate::reasoning::{Fields, append};
use crate::wire::parse;
use crate::{Ending, Error, Usage};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Opening,
    },
    ContentBlockStart {
        index: u64,
        content_block: Block,
    },
    ContentBlockDelta {
        index: u64,
        delta: Delta,
    },
    MessageDelta {
        delta: Closing,
        usage: Option<Counts>,
    },
    MessageStop,
    Error,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Opening {
    usage: Option<Counts>,
}

#[derive(Deserialize)]
struct Closing {
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: Option<String>,
    },
    ToolUse {
        id: Option<String>,
        name: String,
        input: Option<Fields>,
    },
    Thinking(Fields),
    RedactedThinking(Fields),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Delta {
    #[serde(rename = "text_delta")]
    Text { text: String },
    #[serde(rename = "input_json_delta")]
    Arguments { partial_json: String },
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: String },
    #[serde(rename = "signature_delta")]
    Signature { signature: String },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

pub(super) fn read(document: &str, draft: &mut Draft) -> Result<(), Error> {
    match parse(document)? {
        Event::MessageStart { message } => count(message.usage, &mut draft.usage),
        Event::ContentBlockStart { index, content_block } => start(index, content_block, draft),
        Event::ContentBlockDelta { index, delta } => extend(index, delta, draft),
        Event::MessageDelta { delta, usage } => {
            count(usage, &mut draft.usage);
            draft.ending = delta.stop_reason.as_deref().map(ending).or(draft.ending);
        }
        Event::MessageStop => {
            draft.ending.get_or_insert(Ending::Complete);
            draft.closed = true;
        }
        Event::Error => return Err(Error::from_stream(document)),
        Event::Other => {}
    }
    Ok(())
}

fn start(index: u64, block: Block, draft: &mut Draft) {
    match block {
        Block::Text { text } => draft.text.extend(text),
        Block::ToolUse { id, name, input } => {
            let id = id.unwrap_or_default();
            let mut call = DraftCall { index: Some(index), id, name, arguments: String::new() };
            // Anthropic sends `{}` here, and the arguments after. Some gateways send them here.
            call.add_arguments(input.filter(|input| !input.is_empty()).into());
            draft.calls.push(call);
        }
        Block::Thinking(fields) => start_thinking("thinking", fields, draft),
        Block::RedactedThinking(fields) => start_thinking("redacted_thinking", fields, draft),
        Block::Other => {}
    }
}

fn start_thinking(kind: &str, mut fields: Fields, draft: &mut Draft) {
    fields.insert("type".to_owned(), Value::from(kind));
    let text_blocks = usize::from(unless_blank(&draft.text).is_some());
    let position = text_blocks + draft.calls.len() + draft.reasoning.blocks.len();
    draft.reasoning.blocks.insert(position, fields);
}

fn extend(index: u64, delta: Delta, draft: &mut Draft) {
    let call = draft.calls.iter_mut().rfind(|call| call.index == Some(index));
    let block = draft.reasoning.blocks.values_mut().next_back();
    match (delta, call, block) {
        (Delta::Text { text }, _, _) => draft.text.push_str(&text),
        (Delta::Arguments { partial_json }, Some(call), _) => {
            call.arguments.push_str(&partial_json)
        }
        (Delta::Thinking { thinking }, _, Some(block)) => append(block, "thinking", &thinking),
        (Delta::Signature { signature }, _, Some(block)) => append(block, "signature", &signature),
        _ => {}
    }
}

fn ending(stop_reason: &str) -> Ending {
    match stop_reason {
        "max_tokens" | "model_context_window_exceeded" => Ending::TokenLimit,
        "refusal" => Ending::Filtered,
        _ => Ending::Complete,
    }
}

/// Counts are running totals, and Anthropic's input leaves out what was cached.
fn count(counts: Option<Counts>, usage: &mut Usage) {
    let Some(counts) = counts else { return };
    usage.output = counts.output_tokens.or(usage.output);
    usage.cache_read = counts.cache_read_input_tokens.or(usage.cache_read);
    usage.cache_write = counts.cache_creation_input_tokens.or(usage.cache_write);
    if let Some(uncached) = counts.input_tokens {
        let cached = usage.cache_read.into_iter().chain(usage.cache_write);
        usage.input = Some(cached.fold(uncached, u64::saturating_add));
    }
}
