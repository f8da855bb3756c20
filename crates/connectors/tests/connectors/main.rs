#![cfg(test)]

mod folder;
mod sqlite;
