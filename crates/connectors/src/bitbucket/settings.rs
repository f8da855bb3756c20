use schemars::JsonSchema;
use serde::Deserialize;

use super::forge::Repo;
use crate::atlassian::Login;

/// Repositories and pull requests on Bitbucket Cloud or Data Center.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Bitbucket")]
pub struct Settings {
    #[serde(flatten)]
    pub(super) login: Login,

    /// Limits the source to these. On Data Center, project keys such as OPS. On Cloud, a project
    /// as acme/OPS, or a whole workspace as acme.
    #[serde(default)]
    #[schemars(title = "Projects")]
    pub(super) projects: Vec<String>,

    /// Limits the source to these, and to any projects. Each is written as OPS/billing.
    #[serde(default)]
    #[schemars(title = "Repositories", with = "Vec<String>")]
    pub(super) repositories: Vec<Repo>,
}
