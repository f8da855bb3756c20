//! What the commands do with one change.

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use countersign_gate::State;
use countersign_server::api::{Approval, Change, Conversation, Edit, Settlement};
use countersign_store::RunState;
use serde_json::json;

use super::Named;
use crate::card::{card, outcome};
use crate::client::Client;
use crate::review::{Draft, parse_arguments, review};
use crate::terminal::style::{PLAIN, QUIET};
use crate::terminal::{Sheet, note, print, print_json, prompt, report_error, show, span};

pub(super) struct Inbox<'a> {
    pub(super) client: &'a mut Client,
    pub(super) json: bool,
}

impl Inbox<'_> {
    async fn find(&self, Named { id }: Named) -> Result<Change> {
        self.client.api.find_change(&id).await
    }

    pub(super) async fn show(&self, change: Named) -> Result<ExitCode> {
        let change = self.find(change).await?;
        let mut card = card(&change);
        card.line([span(QUIET, format!("Digest {}", change.head.digest))]);
        self.print_card(card)?;
        self.print_outcome(&change)?;
        Ok(ExitCode::SUCCESS)
    }

    pub(super) async fn approve(
        &mut self,
        change: Named,
        digest: Option<String>,
    ) -> Result<ExitCode> {
        let shown = self.find(change).await?;
        self.print_card(card(&shown))?;
        let digest = digest.unwrap_or_else(|| shown.head.digest.clone());
        let approval = Approval { digest, ..Approval::default() };
        let change = self.client.api.approve(shown.head.id, &approval).await?;
        self.print_outcome(&change)?;
        self.carry_on(&shown).await?;
        Ok(if change.head.state == State::Applied { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    pub(super) async fn deny(&mut self, change: Named, reason: Option<String>) -> Result<ExitCode> {
        let change = self.find(change).await?;
        self.print_outcome(&self.client.api.deny(change.head.id, reason).await?)?;
        self.carry_on(&change).await?;
        Ok(ExitCode::SUCCESS)
    }

    pub(super) async fn edit(
        &mut self,
        change: Named,
        arguments: Option<String>,
    ) -> Result<ExitCode> {
        let change = self.find(change).await?;
        let edited = match arguments {
            Some(text) => {
                let edit = Edit { arguments: parse_arguments(&text)? };
                Some(self.client.api.act(change.head.id, "edit", &edit).await?)
            }
            None => self.edit_by_hand(&change).await?,
        };
        let Some(edited) = edited else { return Ok(ExitCode::SUCCESS) };
        let status = self.offer(edited).await?;
        self.carry_on(&change).await?;
        Ok(status)
    }

    async fn edit_by_hand(&self, change: &Change) -> Result<Option<Change>> {
        ensure!(self.may_ask(), "There is no terminal for an editor. Give --arguments.");
        ensure!(change.can.edit, "Only a waiting change can be edited, and never an undo.");
        let draft = Draft::of(change)?;
        loop {
            match draft.edit(&self.client.api, change).await {
                Ok(edited) => return Ok(edited),
                Err(error) => report_error(&error),
            }
            if !prompt::confirm("Go back to your edit?").await? {
                draft.keep()?;
                bail!("The change was not edited.");
            }
        }
    }

    pub(super) async fn propose(&self, change: Named, action: &str) -> Result<ExitCode> {
        let id = self.find(change).await?.head.id;
        self.offer(self.client.api.act(id, action, &json!({})).await?).await
    }

    pub(super) async fn settle(&self, change: Named, applied: bool) -> Result<ExitCode> {
        let id = self.find(change).await?.head.id;
        self.print_outcome(&self.client.api.act(id, "settle", &Settlement { applied }).await?)?;
        Ok(ExitCode::SUCCESS)
    }

    /// Asks about a new change, or prints it as waiting.
    async fn offer(&self, change: Change) -> Result<ExitCode> {
        if !self.may_ask() || change.head.state != State::Pending {
            self.print_card(card(&change))?;
            self.print_outcome(&change)?;
            return Ok(ExitCode::SUCCESS);
        }
        Ok(match review(self.client, change).await?.head.state {
            State::Applied | State::Denied | State::Pending => ExitCode::SUCCESS,
            _ => ExitCode::FAILURE,
        })
    }

    /// With no server running, the conversation that waited for a change goes on in this process.
    async fn carry_on(&mut self, waited: &Change) -> Result<()> {
        let waiting = waited.head.conversation.filter(|_| waited.head.state == State::Pending);
        let Some(id) = waiting.filter(|id| self.client.run_conversation(*id)) else {
            return Ok(());
        };
        note("No server is running, so the conversation goes on here.");
        self.client.finish_runs().await?;
        // Somebody else's conversation cannot be read.
        if let Ok(conversation) = self.client.api.get(&format!("/conversations/{id}")).await {
            show(self.ending(conversation));
        }
        Ok(())
    }

    fn ending(&self, conversation: Conversation) -> Sheet {
        let Conversation { summary, answer, error, capped, .. } = conversation;
        let command = |arguments: &str| self.client.invocation.of(arguments);
        let text = match (summary.state, error) {
            (_, Some(error)) => format!("It failed: {error}"),
            (RunState::Idle, None) => answer.unwrap_or_default(),
            _ if capped => {
                let go_on = command(&format!("ask --conversation {} PROMPT", summary.id));
                format!("It has used its iterations. To go on: {go_on}")
            }
            _ => format!("It waits for another change. To see: {}", command("changes list")),
        };
        let mut sheet = Sheet::with_bar(QUIET);
        for line in text.lines() {
            sheet.line([span(PLAIN, line)]);
        }
        sheet
    }

    fn may_ask(&self) -> bool {
        !self.json && prompt::is_possible()
    }

    fn print_card(&self, card: Sheet) -> Result<()> {
        if self.json { Ok(()) } else { print(card) }
    }

    fn print_outcome(&self, change: &Change) -> Result<()> {
        if self.json { print_json(change) } else { print(outcome(change, &self.client.invocation)) }
    }
}
