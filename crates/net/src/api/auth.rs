//! The header that says who is asking.

use std::pin::Pin;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use countersign_gate::Failure;
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use tokio::sync::Mutex;
use tokio::time::Instant;

/// A token is renewed this long before it expires, so that it does not lapse on the way.
const MARGIN: Duration = Duration::from_secs(60);

pub struct Auth(Scheme);

/// An access token that expires.
pub struct Token {
    pub value: String,
    pub lifetime: Duration,
}

type Issuing = Pin<Box<dyn Future<Output = Result<Token, Failure>> + Send>>;
pub(super) type Header = (HeaderName, HeaderValue);

enum Scheme {
    None,
    Fixed(Header),
    Renewed { issue: Box<dyn Fn() -> Issuing + Send + Sync>, current: Mutex<Option<Issued>> },
}

struct Issued {
    header: Header,
    at: Instant,
    good_for: Duration,
}

impl Auth {
    pub const NONE: Self = Self(Scheme::None);

    pub fn bearer(token: &str) -> Result<Self, Failure> {
        Ok(Self(Scheme::Fixed(bearer(token)?)))
    }

    pub fn basic(user: &str, password: &str) -> Result<Self, Failure> {
        let pair = STANDARD.encode(format!("{user}:{password}"));
        Self::header(AUTHORIZATION, &format!("Basic {pair}"))
    }

    pub fn header(name: HeaderName, value: &str) -> Result<Self, Failure> {
        Ok(Self(Scheme::Fixed((name, sensitive(value)?))))
    }

    /// A bearer token that `issue` fetches when there is none, it is about to expire, or the system
    /// refuses it. Calls that need one at the same time share one fetch.
    pub fn renewed<F>(issue: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Token, Failure>> + Send + 'static,
    {
        let issue = Box::new(move || Box::pin(issue()) as Issuing);
        Self(Scheme::Renewed { issue, current: Mutex::default() })
    }

    pub(super) fn can_renew(&self) -> bool {
        matches!(self.0, Scheme::Renewed { .. })
    }

    /// The token in a header that [`current`](Self::current) gave, if it was issued to us.
    pub(super) fn issued_token<'a>(&self, (_, value): &'a Header) -> Option<&'a str> {
        value.to_str().ok()?.strip_prefix("Bearer ").filter(|_| self.can_renew())
    }

    /// `refused` is a header that the system has just turned down.
    pub(super) async fn current(
        &self,
        refused: Option<&Header>,
    ) -> Result<Option<Header>, Failure> {
        let (issue, mut current) = match &self.0 {
            Scheme::None => return Ok(None),
            Scheme::Fixed(header) => return Ok(Some(header.clone())),
            Scheme::Renewed { issue, current } => (issue, current.lock().await),
        };
        if let Some(Issued { header, at, good_for }) = &*current
            && at.elapsed() < *good_for
            && refused != Some(header)
        {
            return Ok(Some(header.clone()));
        }
        let Token { value, lifetime } = issue().await?;
        let (header, good_for) = (bearer(&value)?, lifetime - MARGIN.min(lifetime / 2));
        *current = Some(Issued { header: header.clone(), at: Instant::now(), good_for });
        Ok(Some(header))
    }
}

fn bearer(token: &str) -> Result<Header, Failure> {
    Ok((AUTHORIZATION, sensitive(&format!("Bearer {}", token.trim()))?))
}

fn sensitive(value: &str) -> Result<HeaderValue, Failure> {
    let mut value = HeaderValue::from_str(value.trim()).map_err(|_| {
        Failure::Rejected(
            "The token holds a line break or another control character. Copy it again.".into(),
        )
    })?;
    value.set_sensitive(true);
    Ok(value)
}
