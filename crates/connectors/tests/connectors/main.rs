#![cfg(test)]

mod folder;
mod jira;
mod sqlite;
mod subversion;
