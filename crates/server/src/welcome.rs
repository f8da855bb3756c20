//! What a new chat offers to someone who has just arrived.

use std::path::{Path, PathBuf};

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use countersign_gate::Role;
use countersign_store::{self as store, Section, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::App;
use crate::http::{Person, Result};

pub(crate) fn routes() -> ApiRouter<App> {
    let show = get_with(show, |route| route.summary("Get what to suggest to a newcomer"));
    ApiRouter::new().api_route("/welcome", show)
}

#[derive(Serialize, JsonSchema)]
struct Welcome {
    /// The folder that the server was started in, if it could be a first source. For admins only.
    folder: Option<String>,
    /// In the demo only.
    sample_company: Option<SampleCompany>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SampleCompany {
    pub introduction: String,
    pub questions: Vec<String>,
}

impl Section for SampleCompany {
    const NAME: &str = "sample company";
}

impl SampleCompany {
    pub async fn of(store: &Store) -> store::Result<Option<Self>> {
        let company: Self = store.setting().await?;
        Ok((company != Self::default()).then_some(company))
    }
}

async fn show(State(app): State<App>, Person(person): Person) -> Result<Json<Welcome>> {
    let folder = starting_folder(&app).filter(|_| person.role >= Role::Admin);
    Ok(Json(Welcome {
        folder: folder.and_then(|folder| folder.to_str().map(str::to_owned)),
        sample_company: SampleCompany::of(&app.store).await?,
    }))
}

/// A whole home folder, with its keys and mail, is too much to hand over with one click.
fn starting_folder(app: &App) -> Option<PathBuf> {
    let folder = std::env::current_dir().ok()?;
    let home = (app.environment)("HOME").or_else(|| (app.environment)("USERPROFILE"));
    let home = home.and_then(|home| Path::new(&home).canonicalize().ok());
    let too_wide = folder.parent().is_none() || home.is_some_and(|home| home.starts_with(&folder));
    (!too_wide).then_some(folder)
}
