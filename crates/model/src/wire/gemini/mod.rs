//! Gemini's `generateContent` API.

mod request;
mod response;
mod schema;

use url::Url;

use super::{Format, Prompt, join};
use crate::draft::Draft;
use crate::{Error, Settings};

const SIGNATURE: &str = "thoughtSignature";

pub(super) struct GenerateContent;

impl Format for GenerateContent {
    fn endpoint(&self, base: Url, settings: &Settings) -> Url {
        let model = settings.name.trim_start_matches("models/");
        let mut url = join(base, &format!("/v1beta/models/{model}:streamGenerateContent"));
        url.query_pairs_mut().append_pair("alt", "sse");
        url
    }

    fn body(&self, prompt: Prompt<'_>) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&request::Body::new(&prompt))
    }

    fn read(&self, document: &str, draft: &mut Draft) -> Result<(), Error> {
        response::read(document, draft)
    }
}
