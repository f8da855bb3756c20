//! Data goes to standard output, and everything else to standard error.

use std::io::{ErrorKind, Write, stderr, stdout};
use std::os::fd::AsFd;

use anyhow::{Context, Error, Result};
use rustix::termios::tcgetwinsize;
use serde::Serialize;

use super::style::{BAD, KEY, QUIET, STRONG};
use super::{Sheet, span, visible};

pub(crate) fn print(sheet: impl Into<Sheet>) -> Result<()> {
    write_out(&sheet.into().render(columns(stdout())))
}

/// Prints running text as it is, without adding a line end.
pub(crate) fn print_text(text: &str) -> Result<()> {
    write_out(&visible::prose(text))
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    write_out(&(visible::json(&serde_json::to_string_pretty(value)?) + "\n"))
}

/// Shows the person something that is not the command's data.
pub(crate) fn show(sheet: impl Into<Sheet>) {
    write_error(&sheet.into().render(columns(stderr())));
}

pub(crate) fn note(text: impl Into<String>) {
    show([span(QUIET, text)]);
}

pub(crate) fn report_error(error: &Error) {
    let label = BAD.bold();
    write_error(&format!("{label}error:{label:#} {}\n", visible::prose(&format!("{error:#}"))));
}

/// Leaves the cursor where the answer is typed.
pub(super) fn show_cursor(question: &str) {
    let question = visible::prose(question);
    write_error(&format!("{STRONG}{question}{STRONG:#}{KEY}›{KEY:#} "));
}

/// A reader that has gone, as `head` does, has all that it wanted.
fn write_out(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("Cannot write the output"),
    }
}

/// If this fails there is nowhere left to say so.
fn write_error(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Only a terminal's lines are wrapped.
fn columns(stream: impl AsFd) -> usize {
    let columns = tcgetwinsize(stream).ok().map(|size| usize::from(size.ws_col));
    columns.filter(|columns| *columns > 0).unwrap_or(usize::MAX)
}
