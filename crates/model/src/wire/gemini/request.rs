use serde::Serialize;
use serde_json::{Value, json};

use super::{SIGNATURE, schema};
use crate::Tool;
use crate::history::{AssistantTurn, Turn};
use crate::reasoning::Fields;
use crate::wire::{Prompt, base64};

/// Gemini refuses a turn of calls without a signature. This is its stand-in for another model's.
const NOT_SIGNED: &str = "skip_thought_signature_validator";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Body<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    generation_config: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<[Tools<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_config: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_instruction: Option<Value>,
    contents: Vec<Content<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tools<'a> {
    function_declarations: Vec<Declaration<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Declaration<'a> {
    name: &'a str,
    description: &'a str,
    parameters_json_schema: Value,
}

#[derive(Serialize)]
struct Content<'a> {
    role: &'static str,
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
    #[serde(flatten)]
    data: Payload<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thought_signature: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Payload<'a> {
    Text(&'a str),
    InlineData { mime_type: &'a str, data: String },
    FunctionCall { id: &'a str, name: &'a str, args: &'a Value },
    FunctionResponse { id: &'a str, name: &'a str, response: Outcome<'a> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Outcome<'a> {
    Output(&'a str),
    Error(&'a str),
}

impl<'a> Body<'a> {
    pub(super) fn new(prompt: &'a Prompt<'_>) -> Self {
        let limit = prompt.settings.max_output_tokens;
        let tools = Tools { function_declarations: prompt.tools.iter().map(declaration).collect() };
        let no_calls = || json!({ "functionCallingConfig": { "mode": "NONE" } });
        Self {
            generation_config: limit.map(|limit| json!({ "maxOutputTokens": limit })),
            tools: (!prompt.tools.is_empty()).then_some([tools]),
            tool_config: prompt.forbid_calls.then(no_calls),
            system_instruction: prompt.system.map(|text| json!({ "parts": [{ "text": text }] })),
            contents: contents(&prompt.turns),
        }
    }
}

fn declaration(Tool { name, description, schema }: &Tool) -> Declaration<'_> {
    Declaration { name, description, parameters_json_schema: schema::adapt(schema) }
}

/// Results are the user's parts, and share one turn with whatever the user says next.
fn contents<'a>(turns: &'a [Turn<'_>]) -> Vec<Content<'a>> {
    let mut contents: Vec<Content<'_>> = Vec::new();
    for turn in turns {
        let role = if matches!(turn, Turn::Assistant(_)) { "model" } else { "user" };
        match contents.last_mut() {
            Some(last) if last.role == role => last.parts.extend(parts(turn)),
            _ => contents.push(Content { role, parts: parts(turn) }),
        }
    }
    contents
}

fn parts<'a>(turn: &'a Turn<'_>) -> Vec<Part<'a>> {
    let unsigned = |data| Part { data, thought_signature: None };
    match turn {
        Turn::User(user) => {
            let images = user.images.iter().map(|image| Payload::InlineData {
                mime_type: &image.media_type,
                data: base64(image),
            });
            images.chain(user.text.as_deref().map(Payload::Text)).map(unsigned).collect()
        }
        Turn::Assistant(assistant) => model_parts(assistant),
        Turn::Result(result) => {
            let outcome = if result.is_error { Outcome::Error } else { Outcome::Output };
            let response = outcome(result.text);
            vec![unsigned(Payload::FunctionResponse {
                id: &result.id,
                name: result.name,
                response,
            })]
        }
    }
}

fn model_parts<'a>(turn: &'a AssistantTurn<'_>) -> Vec<Part<'a>> {
    let text = turn.text.as_deref().map(|text| Part {
        data: Payload::Text(text),
        thought_signature: signature(&turn.reasoning.message),
    });
    let calls = turn.calls.iter().enumerate().map(|(position, call)| Part {
        data: Payload::FunctionCall { id: &call.id, name: call.name, args: call.arguments },
        thought_signature: signature(&call.reasoning).or((position == 0).then_some(NOT_SIGNED)),
    });
    text.into_iter().chain(calls).collect()
}

fn signature(reasoning: &Fields) -> Option<&str> {
    reasoning.get(SIGNATURE)?.as_str()
}
