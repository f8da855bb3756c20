//! One call to the model.

use countersign_gate::{CallId, ReplyId};
use countersign_model::{self as model, Ending, Request};
use countersign_store::{Call, Cut, Event, Reply, Usage};
use serde_json::json;

use super::{Journal, Run};
use crate::{Live, Notice, Progress, Result};

const NO_ANSWER: &str = "The model gave no answer. Try again, or choose another model.";

impl Run {
    pub(super) async fn reply(&mut self) -> Result<()> {
        let setup = self.setup.clone();
        let heard = self.transcript.hear_all();
        let (model, name) = match &setup.model {
            Ok(model) => model,
            Err(error) => return self.fail(&error.to_string(), heard).await,
        };
        let may_call_tools = self.transcript.may_call_tools();
        let messages = self.transcript.messages();
        let request =
            Request { system: &setup.system, tools: &setup.tools, messages, may_call_tools };
        let answer = model.reply(request, |progress| publish(&self.live, progress));
        let answer = tokio::select! {
            biased;
            answer = self.inbox.unless_stopped(answer) => answer?,
            Err(error) = show_once_stored(&mut self.journal, &self.live) => return Err(error),
        };

        let streamed = self.live.send_replace(Progress::default());
        let mut reply = Reply {
            id: streamed.reply.unwrap_or_else(ReplyId::generate),
            text: streamed.text,
            calls: Vec::new(),
            cut: Some(Cut::Interrupted),
            heard,
            model: name.clone(),
            usage: Usage::default(),
            opaque: None,
        };
        let failure = match answer {
            Some(Ok(whole)) => {
                complete(&mut reply, whole, may_call_tools);
                is_empty(&reply).then(|| NO_ANSWER.to_owned())
            }
            Some(Err(error)) => Some(error.to_string()),
            None => None,
        };
        if !is_empty(&reply) {
            self.record(Event::Reply(reply)).await?;
        }
        match failure {
            Some(reason) => self.fail(&reason, heard).await,
            None => Ok(()),
        }
    }

    async fn fail(&mut self, reason: &str, heard: i64) -> Result<()> {
        self.record(Event::Failed { reason: self.setup.redactor.redact(reason), heard }).await
    }
}

/// Keeps a reply's first words from overtaking the events before it.
async fn show_once_stored(journal: &mut Journal, live: &Live) -> Result<()> {
    journal.flush().await?;
    live.send_modify(|live| live.in_order = true);
    Ok(())
}

fn publish(live: &Live, progress: model::Progress<'_>) {
    live.send_modify(|live| match progress {
        model::Progress::Text(delta) => {
            live.reply.get_or_insert_with(ReplyId::generate);
            live.text.push_str(delta);
            live.notice = None;
        }
        model::Progress::Retrying { reason } => {
            (live.reply, live.text) = (None, String::new());
            live.notice = Some(Notice::Retrying(reason.to_owned()));
        }
    });
}

fn is_empty(reply: &Reply) -> bool {
    reply.text.trim().is_empty() && reply.calls.is_empty()
}

fn complete(reply: &mut Reply, whole: model::Reply, may_call_tools: bool) {
    let model::Usage { input, output, cache_read, cache_write } = whole.usage;
    reply.usage = Usage { input, output, cache_read, cache_write };
    reply.text = whole.text;
    reply.cut = match whole.ending {
        Ending::Complete => None,
        Ending::TokenLimit => Some(Cut::TokenLimit),
        Ending::Filtered => Some(Cut::Filtered),
    };
    // Some servers let a model call tools after it has been told not to.
    if may_call_tools {
        reply.calls = whole.calls.into_iter().map(for_thread).collect();
        reply.opaque = whole.opaque.map(|opaque| opaque.0);
    }
}

fn for_thread(call: model::Call) -> Call {
    let (arguments, malformed) = match call.arguments {
        Ok(arguments) => (arguments, None),
        Err(reason) => (json!({}), Some(reason)),
    };
    Call { id: CallId::generate(), provider_id: call.id, tool: call.name, arguments, malformed }
}
