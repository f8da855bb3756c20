//! The process of a stdio server.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use countersign_redact::Redactor;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use super::settings::Launch;

/// Leads the server's process group, and ends all of it once its own input closes. That happens
/// even if the node is killed, and reaches what a launcher such as `npx` has started.
const WARDEN: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 2; kill -s KILL 0";
const KEPT_LOG_BYTES: usize = 32_000;
const SHOWN_LOG_LINES: usize = 12;
const SHOWN_LINE_CHARS: usize = 200;
const LOG_GRACE: Duration = Duration::from_millis(250);

/// Dropping it ends the server.
pub(super) struct Process {
    _warden: Child,
    log: watch::Receiver<Vec<u8>>,
    redactor: Redactor,
}

impl Process {
    pub(super) fn start(
        launch: &Launch,
        redactor: &Redactor,
    ) -> io::Result<(Self, (ChildStdout, ChildStdin))> {
        let warden = cleared("/bin/sh")
            .args(["-c", WARDEN])
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = warden.id().and_then(|id| i32::try_from(id).ok());
        let server = cleared(&launch.program)
            .args(&launch.arguments)
            .envs(launch.environment.iter().map(|(name, value)| (name, value.expose())))
            .process_group(group.ok_or(io::ErrorKind::NotFound)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let Child { stdin: Some(input), stdout: Some(output), stderr: Some(errors), .. } = server
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (written, log) = watch::channel(Vec::new());
        tokio::spawn(keep_end(errors, written));
        Ok((Self { _warden: warden, log, redactor: redactor.clone() }, (output, input)))
    }

    /// The end of what the server wrote to its standard error.
    pub(super) async fn last_words(&self) -> String {
        let mut log = self.log.clone();
        let _ = timeout(LOG_GRACE, async { while log.changed().await.is_ok() {} }).await;
        let text = String::from(self.redactor.redact(&String::from_utf8_lossy(&log.borrow())));
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines.iter().skip(lines.len().saturating_sub(SHOWN_LOG_LINES));
        let shown: Vec<String> =
            last.map(|line| line.chars().take(SHOWN_LINE_CHARS).collect()).collect();
        shown.join("\n")
    }
}

/// Without PATH, a script could not find its interpreter.
fn cleared(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(Stdio::piped());
    command
}

async fn keep_end(mut errors: ChildStderr, log: watch::Sender<Vec<u8>>) {
    let mut chunk = vec![0; 4096];
    while let Ok(length @ 1..) = errors.read(&mut chunk).await {
        log.send_modify(|log| {
            log.extend(&chunk[..length]);
            // Only whole lines go, so that no part of a secret is left to pass for plain text.
            let excess = log.len().saturating_sub(KEPT_LOG_BYTES);
            if excess > 0 {
                let line_end = log[excess..].iter().position(|byte| *byte == b'\n');
                log.drain(..line_end.map_or(log.len(), |end| excess + end));
            }
        });
    }
}
