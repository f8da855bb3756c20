mod operator;
mod serve;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::Installation;

/// An AI agent for your work systems. It changes nothing without approval.
#[derive(Parser)]
#[command(name = "countersign", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
    #[command(flatten)]
    installation: Installation,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server. This is also what happens without a command
    Serve(serve::Serve),
    /// Sign in to the web app as the owner
    Open,
    /// Manage users, straight on the store
    #[command(subcommand)]
    User(operator::User),
    /// Manage tokens, straight on the store
    #[command(subcommand)]
    Token(operator::Token),
}

impl Cli {
    pub async fn run(self) -> Result<ExitCode> {
        let installation = &self.installation;
        match self.command.unwrap_or(Command::Serve(self.serve)) {
            Command::Serve(serve) => serve.run(installation).await?,
            Command::Open => operator::open(installation).await?,
            Command::User(user) => user.run(installation).await?,
            Command::Token(token) => token.run(installation).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
