//! Makes a conversation acceptable to the strictest provider.
//!
//! What is done to a message depends only on those before it, so a longer conversation starts with
//! the same bytes, and the provider's cache hits.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::reasoning::{Fields, Reasoning};
use crate::{Call, Image, Message, Settings};

const MAX_ID_BYTES: usize = 40;
const MAX_NAME_BYTES: usize = 64;

static NO_ARGUMENTS: LazyLock<Value> = LazyLock::new(|| json!({}));

/// Neighbours never have the same role, results aside, and none is empty.
pub(crate) enum Turn<'a> {
    User(UserTurn<'a>),
    Assistant(AssistantTurn<'a>),
    Result(CallResult<'a>),
}

pub(crate) struct UserTurn<'a> {
    pub text: Text<'a>,
    pub images: Vec<&'a Image>,
}

pub(crate) struct AssistantTurn<'a> {
    pub text: Text<'a>,
    pub calls: Vec<PastCall<'a>>,
    pub reasoning: Reasoning,
}

pub(crate) struct PastCall<'a> {
    pub id: Cow<'a, str>,
    pub name: &'a str,
    pub arguments: &'a Value,
    pub reasoning: Fields,
}

pub(crate) struct CallResult<'a> {
    pub id: Cow<'a, str>,
    pub name: &'a str,
    pub text: &'a str,
    pub is_error: bool,
}

/// Never blank.
pub(crate) type Text<'a> = Option<Cow<'a, str>>;

pub(crate) fn prepare<'a>(messages: &'a [Message], settings: &Settings) -> Vec<Turn<'a>> {
    let mut history = History::default();
    for message in messages {
        match message {
            Message::User { text, images } => history.add_user(text, images),
            Message::Assistant { text, calls, opaque } => {
                let reasoning = opaque.as_ref().and_then(|own| Reasoning::unpack(own, settings));
                history.add_assistant(text, calls, reasoning.unwrap_or_default());
            }
            Message::Tool { call_id, name, text, is_error } => {
                let id = history.unanswered.pop_front().unwrap_or(call_id.into());
                let (name, text) = (tool_name(name), unless_blank(text).unwrap_or("(no output)"));
                history.turns.push(Turn::Result(CallResult {
                    id,
                    name,
                    text,
                    is_error: *is_error,
                }));
            }
        }
    }
    history.turns
}

pub(crate) fn unless_blank(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.trim_start().is_empty())
}

#[derive(Default)]
struct History<'a> {
    turns: Vec<Turn<'a>>,
    used_ids: HashSet<Cow<'a, str>>,
    unanswered: VecDeque<Cow<'a, str>>,
}

impl<'a> History<'a> {
    fn add_user(&mut self, text: &'a str, images: &'a [Image]) {
        let placeholder = images.is_empty().then_some("(empty message)");
        let text = unless_blank(text).or(placeholder);
        if let Some(Turn::User(previous)) = self.turns.last_mut() {
            previous.text = join(previous.text.take(), text);
            previous.images.extend(images);
        } else {
            let turn = UserTurn { text: text.map(Cow::from), images: images.iter().collect() };
            self.turns.push(Turn::User(turn));
        }
    }

    fn add_assistant(&mut self, text: &'a str, calls: &'a [Call], mut reasoning: Reasoning) {
        let text = unless_blank(text);
        if text.is_none() && calls.is_empty() {
            return;
        }
        // A neighbour has no calls, or their results would lie between.
        let earlier_text = match self.turns.pop_if(|turn| matches!(turn, Turn::Assistant(_))) {
            Some(Turn::Assistant(previous)) => previous.text,
            _ => None,
        };
        let calls = calls.iter().enumerate().map(|(position, call)| PastCall {
            id: self.unique_id(&call.id),
            name: tool_name(&call.name),
            arguments: call.arguments.as_ref().unwrap_or(&NO_ARGUMENTS),
            reasoning: reasoning.calls.remove(&position).unwrap_or_default(),
        });
        let calls = calls.collect();
        let text = join(earlier_text, text);
        self.turns.push(Turn::Assistant(AssistantTurn { text, calls, reasoning }));
    }

    fn unique_id(&mut self, given: &'a str) -> Cow<'a, str> {
        let mut id = Cow::from(given);
        let mut number = self.used_ids.len();
        while !is_identifier(&id, MAX_ID_BYTES) || !self.used_ids.insert(id.clone()) {
            // Nine letters and digits, which is all that Mistral accepts.
            id = format!("call{number:05}").into();
            number += 1;
        }
        self.unanswered.push_back(id.clone());
        id
    }
}

fn join<'a>(earlier: Text<'a>, later: Option<&'a str>) -> Text<'a> {
    match (earlier, later) {
        (Some(earlier), Some(later)) => Some(earlier + "\n\n" + later),
        (earlier, later) => earlier.or(later.map(Cow::from)),
    }
}

/// A model can make up a name that its provider then refuses in every later request.
fn tool_name(name: &str) -> &str {
    if is_identifier(name, MAX_NAME_BYTES) { name } else { "invalid_tool_name" }
}

fn is_identifier(text: &str, max_bytes: usize) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    (1..=max_bytes).contains(&text.len()) && text.bytes().all(allowed)
}
