//! rmcp's OAuth requests, sent through our client.

use countersign_net as net;
use rmcp::transport::auth::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use url::Url;

const MAX_ANSWER_BYTES: usize = 1_000_000;

pub(super) struct Http(pub(super) net::Client);

impl OAuthHttpClient for Http {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let (head, body) = request.request.into_parts();
            let started = self.0.request(head.method, Url::parse(&head.uri.to_string())?)?;
            let mut response = started.headers(head.headers).body(body).send().await?;

            let mut answer = http::Response::new(Vec::new());
            *answer.status_mut() = response.status();
            *answer.headers_mut() = response.headers().clone();
            while let Some(chunk) = response.chunk().await? {
                answer.body_mut().extend(&chunk);
                if answer.body().len() > MAX_ANSWER_BYTES {
                    return Err("The answer is over 1 MB.".into());
                }
            }
            Ok(answer)
        })
    }
}
