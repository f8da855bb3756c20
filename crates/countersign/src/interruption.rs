use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};

/// Ctrl-C, or a request to end. It listens from now on, so that one during start-up is not missed.
pub(crate) fn interruption() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
