//! The web app's files, built into the binary.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "$WEB_APP"]
struct Built;

pub struct File {
    pub media_type: String,
    pub bytes: Cow<'static, [u8]>,
    /// Scripts and stylesheets are compressed when they are built.
    pub gzipped: Option<Cow<'static, [u8]>>,
}

/// `path` has no leading slash.
pub fn file(path: &str) -> Option<File> {
    let file = Built::get(path)?;
    Some(File {
        media_type: file.metadata.mimetype().to_owned(),
        bytes: file.data,
        gzipped: Built::get(&format!("{path}.gz")).map(|file| file.data),
    })
}
