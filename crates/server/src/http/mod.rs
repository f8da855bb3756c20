//! What every handler shares: extractors, errors, guards and the OpenAPI description.

mod access;
mod extract;
mod guard;
mod openapi;
mod problem;
mod respond;

pub(crate) use access::{Admin, InBrowser, Owner, Person, Reader, bearer_token, cookie_name};
pub(crate) use extract::{Body, Id, Limit, Name, Path, Query, read_body};
pub(crate) use guard::guard;
pub(crate) use openapi::describe;
pub use problem::Problem;
pub(crate) use problem::Result;
pub(crate) use respond::{Accepted, EventStream};
