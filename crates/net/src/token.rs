//! Access tokens change too often for the redactor to know them, so their sender hides them.

use url::form_urlencoded::byte_serialize;

const HIDDEN: &str = "[secret]";

/// Also hides it as it is spelled in a URL, and in JSON that escapes slashes.
pub fn hide_token(text: &str, token: &str) -> String {
    if token.is_empty() {
        return text.to_owned();
    }
    let in_url = String::from_iter(byte_serialize(token.as_bytes()));
    let in_json = token.replace('/', r"\/");
    text.replace(token, HIDDEN).replace(&in_url, HIDDEN).replace(&in_json, HIDDEN)
}

/// Bytes that are not text stay as they are.
pub(crate) fn hide_token_in_bytes(bytes: &[u8], token: &str) -> Vec<u8> {
    let mut hidden = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let text = chunk.valid();
        // An archive is millions of scraps that are too short to hold it.
        if text.len() < token.len() {
            hidden.extend_from_slice(text.as_bytes());
        } else {
            hidden.extend_from_slice(hide_token(text, token).as_bytes());
        }
        hidden.extend_from_slice(chunk.invalid());
    }
    hidden
}
