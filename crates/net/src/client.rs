use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Certificate, Method, NoProxy, Proxy, RequestBuilder};
use url::{Host, Url};

use crate::{Error, Settings, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 5;
const USER_AGENT: &str = concat!("countersign/", env!("CARGO_PKG_VERSION"));

/// Cheap to make and to clone. Clones share their connections.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    extra_roots: Vec<Certificate>,
    proxy: Option<Proxy>,
    proxy_uses_tls: bool,
    /// One for each [`Route`], built on first use: loading the system's roots is slow.
    pools: [[[OnceLock<reqwest::Client>; 2]; 2]; 2],
}

#[derive(Clone, Copy)]
struct Route {
    loopback: bool,
    tls: bool,
    redirects: bool,
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let extra_roots = settings.ca_file.as_deref().map(read_certificates).transpose()?;
        Ok(Self(Arc::new(Shared {
            extra_roots: extra_roots.unwrap_or_default(),
            proxy: settings.proxy.as_ref().map(proxy).transpose()?,
            proxy_uses_tls: proxy_uses_tls(settings),
            pools: Default::default(),
        })))
    }

    /// Starts a request. Redirects are followed within the URL's origin; one that leads elsewhere
    /// is returned as the response.
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Error> {
        self.start(method, url, true)
    }

    pub(crate) fn request_without_redirects(
        &self,
        method: Method,
        url: Url,
    ) -> Result<RequestBuilder, Error> {
        self.start(method, url, false)
    }

    fn start(&self, method: Method, url: Url, redirects: bool) -> Result<RequestBuilder, Error> {
        let loopback = is_loopback(&url);
        let tls = url.scheme() == "https" || (self.0.proxy_uses_tls && !loopback);
        Ok(self.0.pool(Route { loopback, tls, redirects })?.request(method, url))
    }
}

impl Shared {
    fn pool(&self, route: Route) -> Result<&reqwest::Client, Error> {
        let [loopback, tls, redirects] =
            [route.loopback, route.tls, route.redirects].map(usize::from);
        let slot = &self.pools[loopback][tls][redirects];
        if let Some(pool) = slot.get() {
            return Ok(pool);
        }
        let pool = self.build(route).map_err(|error| Error::Tls(root_cause(&error)))?;
        Ok(slot.get_or_init(|| pool))
    }

    #[expect(clippy::disallowed_methods, reason = "this is the one place that builds a client")]
    fn build(&self, route: Route) -> reqwest::Result<reqwest::Client> {
        let redirects =
            if route.redirects { Policy::custom(follow_within_origin) } else { Policy::none() };
        let builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(redirects);
        let builder = if route.tls {
            builder.tls_certs_merge(self.extra_roots.clone())
        } else {
            builder.tls_certs_only([])
        };
        match &self.proxy {
            _ if route.loopback => builder.no_proxy().build(),
            Some(proxy) => builder.proxy(proxy.clone()).build(),
            None => builder.build(),
        }
    }
}

/// reqwest would drop `Authorization` on the way elsewhere, but not `x-api-key` or the body.
fn follow_within_origin(attempt: Attempt<'_>) -> Action {
    let origin = attempt.url().origin();
    if attempt.previous().iter().any(|previous| previous.origin() != origin) {
        attempt.stop()
    } else if attempt.previous().len() > MAX_REDIRECTS {
        attempt.error("too many redirects")
    } else {
        attempt.follow()
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

fn proxy(url: &Url) -> Result<Proxy, Error> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Error::Proxy);
    }
    let proxy = Proxy::all(url.clone()).map_err(|_| Error::Proxy)?;
    Ok(proxy.no_proxy(NoProxy::from_env()))
}

/// Whether a plain HTTP request may need certificates all the same, to reach its proxy.
fn proxy_uses_tls(settings: &Settings) -> bool {
    match &settings.proxy {
        Some(url) => url.scheme() == "https",
        None => ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"]
            .into_iter()
            .any(|name| std::env::var(name).is_ok_and(|url| url.starts_with("https:"))),
    }
}

fn read_certificates(path: &Path) -> Result<Vec<Certificate>, Error> {
    let unusable = |reason| Error::CaFile { path: path.to_owned(), reason };
    let pem = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
    let certificates =
        Certificate::from_pem_bundle(pem).map_err(|error| unusable(root_cause(&error)))?;
    if certificates.is_empty() {
        return Err(unusable("it holds no certificate".to_owned()));
    }
    Ok(certificates)
}
