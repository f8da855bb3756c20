use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::SIGNATURE;
use crate::draft::{Draft, DraftCall};
use crate::wire::parse;
use crate::{Cause, Ending, Error, Usage};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    candidates: Vec<Candidate>,
    prompt_feedback: Feedback,
    usage_metadata: Option<Counts>,
    error: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    content: Content,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content {
    parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part {
    text: String,
    thought: bool,
    function_call: Option<FunctionCall>,
    thought_signature: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FunctionCall {
    id: String,
    name: String,
    args: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    block_reason: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    prompt_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
    cached_content_token_count: Option<u64>,
}

pub(super) fn read(document: &str, draft: &mut Draft) -> Result<(), Error> {
    let chunk: Chunk = parse(document)?;
    if chunk.error.is_some() {
        return Err(Error::from_stream(document));
    }
    if chunk.prompt_feedback.block_reason.is_some() {
        draft.ending = Some(Ending::Filtered);
    }
    if let Some(counts) = chunk.usage_metadata {
        let output = counts.candidates_token_count.into_iter().chain(counts.thoughts_token_count);
        draft.usage = Usage {
            input: counts.prompt_token_count,
            output: output.reduce(u64::saturating_add),
            cache_read: counts.cached_content_token_count,
            cache_write: None,
        };
    }
    for candidate in chunk.candidates {
        for part in candidate.content.parts {
            read_part(part, draft);
        }
        if let Some(reason) = candidate.finish_reason {
            draft.ending = Some(ending(&reason)?);
        }
    }
    Ok(())
}

fn read_part(part: Part, draft: &mut Draft) {
    if !part.thought {
        draft.text.push_str(&part.text);
    }
    if let Some(signature) = part.thought_signature {
        let owner = match part.function_call {
            Some(_) => draft.reasoning.calls.entry(draft.calls.len()).or_default(),
            None => &mut draft.reasoning.message,
        };
        owner.insert(SIGNATURE.to_owned(), signature.into());
    }
    if let Some(FunctionCall { id, name, args }) = part.function_call {
        let mut call = DraftCall { id, name, ..DraftCall::default() };
        call.add_arguments(args);
        draft.calls.push(call);
    }
}

fn ending(reason: &str) -> Result<Ending, Error> {
    match reason {
        "STOP" => Ok(Ending::Complete),
        "MAX_TOKENS" => Ok(Ending::TokenLimit),
        "SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => {
            Ok(Ending::Filtered)
        }
        // Such as MALFORMED_FUNCTION_CALL, which another attempt usually gets right.
        _ => Err(Error::new(Cause::Unavailable, format!("it stopped with \"{reason}\""))),
    }
}
