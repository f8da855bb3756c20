#![cfg(test)]

mod api;
mod support;
