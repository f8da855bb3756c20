//! OpenAI's Chat Completions, which Azure, OpenRouter and most other servers speak too.

mod request;
mod response;

use url::Url;

use super::{Format, Prompt, join};
use crate::draft::Draft;
use crate::{Error, Provider, Settings};

pub(super) struct ChatCompletions;

impl Format for ChatCompletions {
    fn endpoint(&self, base: Url, settings: &Settings) -> Url {
        match (settings.provider, &settings.api_version) {
            (Provider::Azure, Some(version)) => {
                let route = format!("/openai/deployments/{}/chat/completions", settings.name);
                let mut url = join(base, &route);
                url.query_pairs_mut().clear().append_pair("api-version", version);
                url
            }
            _ if base.path().ends_with("/chat/completions") => base,
            (Provider::Azure, None) => join(base, "/openai/v1/chat/completions"),
            (Provider::OpenRouter, _) if base.path() == "/" => {
                join(base, "/api/v1/chat/completions")
            }
            _ if base.path() == "/" => join(base, "/v1/chat/completions"),
            _ => join(base, "/chat/completions"),
        }
    }

    fn body(&self, prompt: Prompt<'_>) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&request::Body::new(&prompt))
    }

    fn read(&self, document: &str, draft: &mut Draft) -> Result<(), Error> {
        response::read(document, draft)
    }
}
