//! The API's OpenAPI description, loaded when it is first needed.

mod catalog;
mod outline;
mod parse;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_gate::{Failure, Host};
use countersign_net::{Method, Request};
use tokio::sync::OnceCell;
use url::Url;

use self::catalog::Catalog;
use self::parse::parse;
pub(super) use self::search::FindOperations;
use super::api::Api;
use super::settings::Settings;
use crate::blocking::blocking;

const MAX_BYTES: usize = 100_000_000;

pub(super) struct OpenApi {
    place: Place,
    catalog: OnceCell<Arc<Catalog>>,
}

enum Place {
    File(PathBuf),
    Address(Url),
}

impl OpenApi {
    pub(super) fn named_in(settings: &Settings, host: &Host) -> Result<Option<Self>, Failure> {
        let place = match (&settings.openapi_file, &settings.openapi_url) {
            (None, None) => return Ok(None),
            (Some(file), None) => Place::File(permitted(file, host)?),
            (None, Some(address)) => Place::Address(on_origin(settings.url.as_ref(), address)?),
            (Some(_), Some(_)) => {
                return Err(Failure::Rejected(
                    "Give `openapi_file` or `openapi_url`, and not both.".into(),
                ));
            }
        };
        Ok(Some(Self { place, catalog: OnceCell::new() }))
    }

    pub(super) async fn catalog(&self, api: &Api) -> Result<&Arc<Catalog>, Failure> {
        let load = async || {
            let (bytes, base_path) = (self.fetch(api).await?, api.base.path().to_owned());
            let catalog = blocking(move || Catalog::of(parse(&bytes)?, &base_path)).await;
            catalog.map(Arc::new).map_err(unusable)
        };
        self.catalog.get_or_try_init(load).await
    }

    async fn fetch(&self, api: &Api) -> Result<Vec<u8>, Failure> {
        match &self.place {
            Place::File(path) => {
                let found = tokio::fs::metadata(path).await.map_err(unusable)?;
                if !found.is_file() || found.len() > MAX_BYTES as u64 {
                    return Err(unusable("it must be a file of at most 100 MB"));
                }
                tokio::fs::read(path).await.map_err(unusable)
            }
            Place::Address(url) => {
                let request = Request::to(Method::GET, url).max_bytes(MAX_BYTES);
                let fixed = api.base.query_pairs();
                let request = fixed.fold(request, |request, (name, it)| request.query(&name, it));
                Ok(api.reader.send(request).await.map_err(unusable)?.body.into())
            }
        }
    }
}

fn permitted(file: &Path, host: &Host) -> Result<PathBuf, Failure> {
    let real = file.canonicalize().map_err(unusable)?;
    if host.private_paths.iter().any(|private| real.starts_with(private)) {
        return Err(unusable("it lies among files that this source may not read"));
    }
    Ok(real)
}

/// The credential goes with the request, so it may not leave the origin.
fn on_origin(base: Option<&Url>, address: &str) -> Result<Url, Failure> {
    let found = base.and_then(|base| {
        let mut folder = base.clone();
        folder.path_segments_mut().ok()?.pop_if_empty().push("");
        folder.join(address.trim()).ok().filter(|url| url.origin() == base.origin())
    });
    found.ok_or_else(|| {
        Failure::Rejected(
            "`openapi_url` must be on the same host as `url`. Download a description that is \
             elsewhere, and name it in `openapi_file`."
                .into(),
        )
    })
}

fn unusable(cause: impl ToString) -> Failure {
    Failure::Rejected(format!(
        "The OpenAPI description cannot be used: {}. Check `openapi_url` or `openapi_file`.",
        cause.to_string().trim_end_matches('.')
    ))
}
