//! What no raw call to these systems may reach.

use countersign_gate::Failure;

use crate::atlassian::Site;
use crate::raw::{Call, Verb};

/// Endpoints that return or set secrets, or that make a way in for someone.
const GUARDED_SEGMENTS: [&str; 21] = [
    "access-tokens",
    "addon",
    "application-properties",
    "deploy-keys",
    "hook-scripts",
    "hooks",
    "license",
    "mail-server",
    "password",
    "pipelines-config",
    "pipelines_config",
    "secret-scanning",
    "secrets",
    "session",
    "ssh-keys",
    "token",
    "tokens",
    "user-directories",
    "variables",
    "webhook",
    "webhooks",
];

pub(super) fn call(site: &Site, verb: Verb, path: &str) -> Result<Call, Failure> {
    let base = site.api.base();
    // Confluence Cloud's documentation starts its paths so, whatever the context path is.
    let below_wiki = path.strip_prefix("/wiki/").filter(|_| !path.starts_with(base.path()));
    let call = Call::new(base, verb, below_wiki.unwrap_or(path))?;
    check(site, &call.route())?;
    Ok(call)
}

fn check(site: &Site, route: &[&str]) -> Result<(), Failure> {
    let (path, roots) = (route.join("/"), site.product.api_roots());
    if !roots.iter().any(|root| path.starts_with(root)) {
        let roots = roots.join(" or /");
        return Err(Failure::Forbidden(format!("`path` must start with /{roots}.")));
    }
    for stem in stems(route) {
        if GUARDED_SEGMENTS.contains(&stem.as_str()) {
            return Err(Failure::Forbidden(format!(
                "Endpoints under `{stem}` can hold secrets, so raw calls do not reach them. \
                     A person can use {} itself.",
                site.product.name()
            )));
        }
    }
    Ok(())
}

/// What to refuse a path by. A server may ignore case, and an ending such as `.json`.
pub(crate) fn stems(segments: &[&str]) -> Vec<String> {
    segments.iter().map(|it| it.split('.').next().unwrap_or_default().to_lowercase()).collect()
}
