//! A command in a real pseudo-terminal.

use pty_process::{Pty, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::support::PATIENCE;

pub(super) const CTRL_C: &str = "\x03";
const CURSOR: &str = "› ";

pub(super) struct Terminal {
    pty: Pty,
    process: Child,
    output: Vec<u8>,
    /// How much of the text has been looked at.
    seen: usize,
}

impl Terminal {
    pub(super) fn start(command: &Command) -> Self {
        let command = command.as_std();
        let (pty, pts) = pty_process::open().unwrap();
        pty.resize(Size::new(50, 120)).unwrap();
        let process = pty_process::Command::new(command.get_program())
            .args(command.get_args())
            .env_clear()
            .env("TERM", "xterm-256color")
            .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .current_dir(command.get_current_dir().unwrap())
            .kill_on_drop(true)
            .spawn(pts)
            .unwrap();
        Self { pty, process, output: Vec::new(), seen: 0 }
    }

    /// Everything so far, with its colours.
    pub(super) fn raw(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    /// Waits for `expected`, and gives what has appeared up to its end.
    pub(super) async fn until(&mut self, expected: &str) -> String {
        loop {
            let mut text = self.unseen();
            if let Some(start) = text.find(expected) {
                text.truncate(start + expected.len());
                self.seen += text.len();
                return text;
            }
            assert!(self.read().await, "it ended without {expected:?}:\n{text}");
        }
    }

    /// Waits for a question and answers it. Gives what led up to it.
    pub(super) async fn answer(&mut self, line: &str) -> String {
        let question = self.question().await;
        self.press(&format!("{line}\r")).await;
        question
    }

    pub(super) async fn question(&mut self) -> String {
        self.until(CURSOR).await
    }

    pub(super) async fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).await.unwrap();
    }

    /// Gives the rest of the text.
    pub(super) async fn exits_with(&mut self, code: i32) -> String {
        while self.read().await {}
        assert_eq!(self.process.wait().await.unwrap().code(), Some(code), "{}", self.unseen());
        self.unseen()
    }

    fn unseen(&self) -> String {
        anstream::adapter::strip_str(&self.raw()).to_string().replace('\r', "").split_off(self.seen)
    }

    /// False once the command has closed the terminal.
    async fn read(&mut self) -> bool {
        let read = tokio::time::timeout(PATIENCE, self.pty.read_buf(&mut self.output)).await;
        read.unwrap_or_else(|_| panic!("nothing followed:\n{}", self.unseen())).is_ok_and(|n| n > 0)
    }
}
