//! Finding out which edition an address is, and where it takes this person's token.

use countersign_gate::{Failure, Host};
use countersign_net::{Auth, Client, Reader, Request, System, Writer};
use countersign_redact::Redactor;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use url::Url;

use super::{Edition, Login, Product};

const GATEWAY: &str = "https://api.atlassian.com";
const BITBUCKET_API: &str = "https://api.bitbucket.org";

/// One system, as one person.
pub(crate) struct Site {
    pub(crate) product: Product,
    pub(crate) edition: Edition,
    /// Paths start below the context path, which on Confluence Cloud is `/wiki`.
    pub(crate) api: Reader,
    /// For what only the website serves. On Bitbucket Cloud, the API is on another host.
    pub(crate) website: Reader,
    pub(crate) redactor: Redactor,
    /// Where people open it, without a final slash.
    pub(crate) web: String,
}

impl Site {
    pub(crate) async fn open(
        product: Product,
        login: Login,
        host: Host,
    ) -> Result<(Self, Writer), Failure> {
        let opening = Opening { product, login: &login, client: host.service()? };
        let edition = match login.edition {
            Some(edition) => edition,
            None => opening.detect().await?,
        };
        let web = opening.web_address(edition);
        let (api, writer) = match (edition, product) {
            (Edition::DataCenter, _) => opening.at(&web, Auth::bearer(login.token.expose())?)?,
            (Edition::Cloud, Product::Bitbucket) => opening.bitbucket_cloud(&web)?,
            (Edition::Cloud, _) => opening.site_or_gateway(&web).await?,
        };
        let website = match (edition, product) {
            (Edition::Cloud, Product::Bitbucket) => opening.at(&web, opening.cloud_auth()?)?.0,
            _ => api.clone(),
        };
        let web = web.as_str().trim_end_matches('/').to_owned();
        Ok((Self { product, edition, api, website, redactor: host.redactor, web }, writer))
    }

    pub(crate) fn is_cloud(&self) -> bool {
        self.edition == Edition::Cloud
    }
}

struct Opening<'a> {
    product: Product,
    login: &'a Login,
    client: &'a Client,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tenant {
    cloud_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServerInfo {
    deployment_type: Option<String>,
}

impl Opening<'_> {
    async fn detect(&self) -> Result<Edition, Failure> {
        let is_cloud = match self.product {
            _ if self.is_hosted() || self.is_on("api.atlassian.com") => true,
            Product::Bitbucket => false,
            Product::Confluence => self.tenant().await?.is_some(),
            Product::Jira => {
                // Cloud answers anyone, and a Data Center may want a login even for this.
                let request = Request::get("rest/api/2/serverInfo", &[]);
                let info: Option<ServerInfo> =
                    self.ask_anonymously(&self.login.url, request).await?;
                info.and_then(|info| info.deployment_type).is_some_and(|kind| kind == "Cloud")
            }
        };
        Ok(if is_cloud { Edition::Cloud } else { Edition::DataCenter })
    }

    fn is_hosted(&self) -> bool {
        ["atlassian.net", "jira.com", "bitbucket.org"].into_iter().any(|domain| self.is_on(domain))
    }

    fn is_on(&self, domain: &str) -> bool {
        let before = self.login.url.domain().and_then(|host| host.strip_suffix(domain));
        before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
    }

    /// On the vendor's own domains, the address of any page will do.
    fn web_address(&self, edition: Edition) -> Url {
        let mut url = self.login.url.clone();
        let mut path =
            if self.is_hosted() { "" } else { url.path().trim_end_matches('/') }.to_owned();
        if (edition, self.product) == (Edition::Cloud, Product::Confluence)
            && !path.ends_with("/wiki")
        {
            path.push_str("/wiki");
        }
        url.set_path(&path);
        url.set_query(None);
        url.set_fragment(None);
        url
    }

    fn bitbucket_cloud(&self, web: &Url) -> Result<(Reader, Writer), Failure> {
        let api = Url::parse(BITBUCKET_API).ok().filter(|_| self.is_hosted());
        self.at(api.as_ref().unwrap_or(web), self.cloud_auth()?)
    }

    /// A scoped token looks like any other, and works only through the gateway.
    async fn site_or_gateway(&self, web: &Url) -> Result<(Reader, Writer), Failure> {
        let refused = match self.signed_in_at(web).await {
            Ok(halves) => return Ok(halves),
            Err(refused) => refused,
        };
        if let Ok(Some(gateway)) = self.gateway().await
            && let Ok(halves) = self.signed_in_at(&gateway).await
        {
            return Ok(halves);
        }
        Err(match self.email() {
            Some(_) => refused,
            None => Failure::Rejected(format!(
                "{refused} On Cloud, a token also needs the `email` of its account."
            )),
        })
    }

    async fn signed_in_at(&self, base: &Url) -> Result<(Reader, Writer), Failure> {
        let (reader, writer) = self.at(base, self.cloud_auth()?)?;
        let who = match self.product {
            Product::Jira => Request::get("rest/api/3/myself", &[]),
            _ => Request::get("rest/api/user/current", &[]),
        };
        reader.json::<IgnoredAny>(who).await?;
        Ok((reader, writer))
    }

    async fn gateway(&self) -> Result<Option<Url>, Failure> {
        let usual = || Url::parse(GATEWAY).ok().filter(|_| self.is_hosted());
        let Some(mut gateway) = self.login.gateway.clone().or_else(usual) else {
            return Ok(None);
        };
        let Some(Tenant { cloud_id }) = self.tenant().await? else {
            return Ok(None);
        };
        if let Ok(mut path) = gateway.path_segments_mut() {
            match self.product {
                Product::Jira => path.pop_if_empty().extend(["ex", "jira", &cloud_id]),
                _ => path.pop_if_empty().extend(["ex", "confluence", &cloud_id, "wiki"]),
            };
        }
        Ok(Some(gateway))
    }

    async fn tenant(&self) -> Result<Option<Tenant>, Failure> {
        let mut origin = self.login.url.clone();
        origin.set_path("");
        self.ask_anonymously(&origin, Request::get("_edge/tenant_info", &[])).await
    }

    /// Nothing, where the server has no such answer for strangers. An outage stays a failure, so
    /// that it does not pass for another edition.
    async fn ask_anonymously<T: DeserializeOwned>(
        &self,
        base: &Url,
        request: Request,
    ) -> Result<Option<T>, Failure> {
        let system = System { signed_out: |_| false, ..self.product.system() };
        let (reader, _) = self.client.pinned(system, base, Auth::NONE)?;
        let answer = reader.send(request.allow(&[301, 302, 303, 307, 400, 401, 403, 404])).await?;
        Ok(answer.json().ok())
    }

    fn email(&self) -> Option<&str> {
        self.login.email.as_deref().map(str::trim).filter(|email| !email.is_empty())
    }

    /// The tokens of service accounts and of Bitbucket repositories have no address.
    fn cloud_auth(&self) -> Result<Auth, Failure> {
        let token = self.login.token.expose().trim();
        self.email().map_or_else(|| Auth::bearer(token), |email| Auth::basic(email, token))
    }

    fn at(&self, base: &Url, auth: Auth) -> Result<(Reader, Writer), Failure> {
        self.client.pinned(self.product.system(), base, auth)
    }
}
