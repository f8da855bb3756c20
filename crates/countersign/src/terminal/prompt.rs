//! Questions. Each is answered with a line, and can be given up by dropping its future.

use std::io::{IsTerminal, stderr, stdin};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::termios::{QueueSelector, tcflush};
use tokio::time::sleep;

use super::output::show_cursor;
use super::style::{KEY, PLAIN};
use super::{Sheet, note, show, span};

/// The longest line that a terminal holds.
const LINE_BYTES: usize = 4096;
const POLL: Duration = Duration::from_millis(15);

/// An answer, which is chosen by typing its key or its label.
pub(crate) struct Choice<T> {
    key: String,
    label: String,
    value: T,
}

pub(crate) fn choice<T>(key: impl ToString, label: impl Into<String>, value: T) -> Choice<T> {
    Choice { key: key.to_string(), label: label.into(), value }
}

/// Whether there is a person to ask.
pub(crate) fn is_possible() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// None at the end of input.
pub(crate) async fn choose<T: Copy>(choices: &[Choice<T>]) -> Result<Option<T>> {
    let mut menu = Vec::new();
    for Choice { key, label, .. } in choices {
        menu.extend([span(KEY.bold(), format!("[{key}]")), span(PLAIN, format!(" {label}  "))]);
    }
    let mut sheet = Sheet::default();
    sheet.line(menu);
    discard_typed()?;
    show(sheet);
    read_choice("", choices).await
}

pub(crate) async fn confirm(question: &str) -> Result<bool> {
    discard_typed()?;
    let choices = [choice('y', "yes", true), choice('n', "no", false)];
    Ok(read_choice(&format!("{question} [y/n] "), &choices).await? == Some(true))
}

/// There is no default, so Enter alone chooses nothing.
async fn read_choice<T: Copy>(question: &str, choices: &[Choice<T>]) -> Result<Option<T>> {
    while let Some(answer) = read_line(question).await? {
        let answer = answer.to_lowercase();
        if let Some(chosen) = choices.iter().find(|it| answer == it.key || answer == it.label) {
            return Ok(Some(chosen.value));
        }
        let keys: Vec<_> = choices.iter().map(|choice| choice.key.as_str()).collect();
        note(format!("Type one of {}, and then Enter.", keys.join(", ")));
    }
    Ok(None)
}

/// None at the end of input.
pub(crate) async fn read_line(question: &str) -> Result<Option<String>> {
    show_cursor(question);
    // A read that blocked could not be given up, and would take the next question's answer.
    while !has_line()? {
        sleep(POLL).await;
    }
    let mut line = [0; LINE_BYTES];
    let length = rustix::io::read(stdin(), &mut line).context("Cannot read the terminal")?;
    if length == 0 {
        show([]);
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&line[..length]).trim().to_owned()))
}

fn has_line() -> Result<bool> {
    let input = stdin();
    let look = || poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&Timespec::default()));
    Ok(retry_on_intr(look).context("Cannot read the terminal")? > 0)
}

/// What was typed before a question appeared is no answer to it.
fn discard_typed() -> Result<()> {
    tcflush(stdin(), QueueSelector::IFlush).context("Cannot read the terminal")
}
