use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use countersign::Cli;
use tracing_subscriber::EnvFilter;

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::from_arguments();
    // rmcp warns of every method that a client probes for, and quotes other servers unredacted.
    let default = |_| "warn,rmcp=off".into();
    let filter = EnvFilter::try_from_env("COUNTERSIGN_LOG").unwrap_or_else(default);
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(AutoStream::choice(&std::io::stderr()) != ColorChoice::Never)
        .init();
    cli.run().await
}
