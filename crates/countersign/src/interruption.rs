use std::io::IsTerminal;

use anyhow::Result;
use futures::future::OptionFuture;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Ctrl-C, a request to end, or the terminal closing. It listens from now on, so that one during start-up is not missed.
pub(crate) fn interruption() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Listening for a hang-up would undo `nohup`, which also takes the terminal away.
    let hang_up = || signal(SignalKind::hangup());
    let mut hang_up = std::io::stderr().is_terminal().then(hang_up).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(_) = OptionFuture::from(hang_up.as_mut().map(Signal::recv)) => {}
        }
    })
}
