#![cfg(test)]

mod api;
mod cli;
mod support;
