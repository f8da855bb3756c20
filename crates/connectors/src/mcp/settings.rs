use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use countersign_redact::Secret;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use url::Url;

/// Less than the gate's own limit, so that a server that hangs is noticed, and replaced.
const MAX_TIMEOUT_SECONDS: u64 = 50;

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub struct Settings {
    pub(super) server: Server,
    pub(super) reads: BTreeMap<String, String>,
}

pub(super) struct Server {
    pub(super) transport: Transport,
    pub(super) timeout: Duration,
}

pub(super) enum Transport {
    Http { url: Url, token: Option<Secret> },
    Stdio(Launch),
}

pub(super) struct Launch {
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
    pub(super) environment: BTreeMap<String, Secret>,
}

/// The tools and resources of another MCP server. Give its URL, or a command that starts it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "MCP server")]
struct Written {
    /// Its streamable HTTP endpoint, such as https://mcp.example.com/mcp.
    #[schemars(title = "URL")]
    url: Option<Url>,
    /// Sent to the URL as a bearer token.
    token: Option<Secret>,
    /// A program and its arguments. It runs with all of Countersign's rights, so only an owner can set it.
    #[schemars(extend("x-address" = true, "x-owner" = true))]
    command: Option<Vec<String>>,
    /// Variables for the command. It inherits only PATH.
    #[schemars(title = "Environment", extend("x-advanced" = true, "x-owner" = true))]
    env: Option<BTreeMap<String, String>>,
    /// More variables for the command, whose values are secrets.
    #[schemars(title = "Secret environment", extend("x-owner" = true))]
    #[schemars(extend("x-advanced" = true, "format" = "password", "writeOnly" = true))]
    secret_env: Option<BTreeMap<String, Secret>>,
    /// How long the server may take to start or to answer. 50 unless set.
    #[schemars(title = "Timeout in seconds", extend("x-advanced" = true))]
    #[schemars(range(min = 1, max = MAX_TIMEOUT_SECONDS))]
    timeout_seconds: Option<u64>,
    /// The tools that are marked as reads, each with its fingerprint.
    #[schemars(extend("x-advanced" = true))]
    reads: Option<BTreeMap<String, String>>,
}

impl JsonSchema for Settings {
    fn schema_name() -> Cow<'static, str> {
        Written::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}

impl TryFrom<Written> for Settings {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let Written { url, token, command, env, secret_env, timeout_seconds, reads } = written;
        let plain = env.into_iter().flatten().map(|(name, value)| (name, Secret::new(value)));
        let environment: BTreeMap<_, _> = plain.chain(secret_env.into_iter().flatten()).collect();
        let transport = match (url, command) {
            (Some(_), None) if !environment.is_empty() => {
                Err("`env` and `secret_env` are for a `command`. A `url` takes a `token`")
            }
            (None, Some(_)) if token.is_some() => {
                Err("`token` is for a `url`. A `command` takes its secrets in `secret_env`")
            }
            (Some(url), None) => http(url, token),
            (None, Some(command)) => stdio(command, environment),
            _ => Err("give either `url` or `command`"),
        }?;
        let seconds = timeout_seconds.unwrap_or(MAX_TIMEOUT_SECONDS);
        if !(1..=MAX_TIMEOUT_SECONDS).contains(&seconds) {
            return Err(format!("`timeout_seconds` must be from 1 to {MAX_TIMEOUT_SECONDS}"));
        }
        let server = Server { transport, timeout: Duration::from_secs(seconds) };
        Ok(Self { server, reads: reads.unwrap_or_default() })
    }
}

fn http(url: Url, token: Option<Secret>) -> Result<Transport, &'static str> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err("`url` must start with https:// or http://");
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("`url` cannot hold a credential. Give it as `token`");
    }
    Ok(Transport::Http { url, token })
}

fn stdio(
    command: Vec<String>,
    environment: BTreeMap<String, Secret>,
) -> Result<Transport, &'static str> {
    let mut words = command.into_iter();
    let program = words.next().ok_or("`command` needs a program")?;
    Ok(Transport::Stdio(Launch { program, arguments: words.collect(), environment }))
}
