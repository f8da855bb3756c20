//! Serves the web app, at every path that nothing else has.

use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use countersign_web::file;

use crate::App;
use crate::http::{Problem, Result};

/// The names in this folder carry a hash of the content.
const HASHED: &str = "assets/";

pub(crate) fn pages() -> MethodRouter<App> {
    get(serve)
}

async fn serve(uri: Uri, headers: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_hashed = path.starts_with(HASHED);
    let is_page = !is_hashed && !path.starts_with("api/");
    let file = match file(path) {
        None if is_page => file("index.html"),
        found => found,
    };
    let file = file.ok_or_else(|| Problem::not_found("There is nothing at this address."))?;

    let caching = if is_hashed { "public, max-age=31536000, immutable" } else { "no-cache" };
    let described = [
        (header::CONTENT_TYPE, file.media_type.as_str()),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
    ];
    Ok(match file.gzipped.filter(|_| accepts_gzip(&headers)) {
        Some(gzipped) => (described, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response(),
        None => (described, file.bytes).into_response(),
    })
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT_ENCODING).map(HeaderValue::to_str);
    accepted
        .and_then(Result::ok)
        .is_some_and(|list| list.split(',').any(|name| name.trim() == "gzip"))
}
