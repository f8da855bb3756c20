//! Anthropic's Messages API.

mod request;
mod response;

use reqwest::header::{HeaderMap, HeaderValue};
use url::Url;

use super::{Format, Prompt, join};
use crate::draft::Draft;
use crate::{Error, Settings};

pub(super) struct Messages;

impl Format for Messages {
    fn endpoint(&self, base: Url, _: &Settings) -> Url {
        join(base, "/v1/messages")
    }

    fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        headers
    }

    fn body(&self, prompt: Prompt<'_>) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&request::Body::new(&prompt))
    }

    fn read(&self, document: &str, draft: &mut Draft) -> Result<(), Error> {
        response::read(document, draft)
    }
}
