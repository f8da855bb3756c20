//! The model's words on standard output, as they are written.

use anyhow::Result;
use countersign_gate::ReplyId;
use countersign_store::{Cut, Reply};

use crate::terminal::{note, print_text};

#[derive(Default)]
pub(super) struct Answer {
    /// What has arrived of the reply that is being written.
    streamed: Option<Part>,
    /// What has been printed of a reply that has not ended.
    printed: Option<Part>,
}

struct Part {
    reply: ReplyId,
    text: String,
}

impl Answer {
    pub(super) fn add(&mut self, reply: ReplyId, text: String, first: bool) -> Result<()> {
        self.streamed.take_if(|_| first);
        let streamed = self.streamed.get_or_insert(Part { reply, text: String::new() });
        streamed.text.push_str(&text);
        print_rest(&mut self.printed, reply, &streamed.text)
    }

    pub(super) fn complete(&mut self, reply: &Reply) -> Result<()> {
        self.streamed.take_if(|streamed| streamed.reply <= reply.id);
        print_rest(&mut self.printed, reply.id, &reply.text)?;
        end_line(&mut self.printed)?;
        match reply.cut {
            Some(Cut::TokenLimit) => note("The reply was cut at the model's token limit."),
            Some(Cut::Filtered) => note("The provider's content filter cut the reply."),
            Some(Cut::Interrupted) | None => {}
        }
        Ok(())
    }

    /// The reply that was being written will not be completed.
    pub(super) fn abandon(&mut self) -> Result<()> {
        self.streamed = None;
        end_line(&mut self.printed)
    }
}

/// Prints as much of `text` as has not been. White space at its end waits for the next word.
fn print_rest(printed: &mut Option<Part>, reply: ReplyId, text: &str) -> Result<()> {
    let text = text.trim_start_matches(['\r', '\n']).trim_end();
    if printed.as_ref().is_some_and(|part| part.reply != reply || !text.starts_with(&part.text)) {
        end_line(printed)?;
        note("That reply broke off. It starts again.");
    }
    if text.is_empty() {
        return Ok(());
    }
    let part = printed.get_or_insert(Part { reply, text: String::new() });
    let rest = &text[part.text.len()..];
    part.text.push_str(rest);
    print_text(rest)
}

fn end_line(printed: &mut Option<Part>) -> Result<()> {
    printed.take().map_or(Ok(()), |_| print_text("\n"))
}
