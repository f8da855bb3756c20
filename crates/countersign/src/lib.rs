//! Wires the crates together into a node, and is the command line.

mod announcement;
mod commands;
mod installation;
mod node;
mod settings_file;

pub use commands::Cli;
pub use installation::Installation;
pub use node::{Node, Parts};
