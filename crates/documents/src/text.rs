use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// How much of a file [`is_binary`] looks at.
const HEAD_BYTES: usize = 8192;

/// A text file: UTF-8, or UTF-16 with a byte-order mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    content: String,
    /// The encoding that the file's byte-order mark names, if it has one.
    marked: Option<&'static Encoding>,
}

/// Why bytes are not text. Each message reads on from the file's name and a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it is a binary file. Save or export it as UTF-8 text")]
    Binary,
    #[error("it is not valid {0} text. Save it as UTF-8")]
    Malformed(&'static str),
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Result<Self, NotText> {
        if is_binary(bytes) {
            return Err(NotText::Binary);
        }
        let (content, encoding, malformed) = UTF_8.decode(bytes);
        if malformed {
            return Err(NotText::Malformed(encoding.name()));
        }
        let marked = Encoding::for_bom(bytes).map(|(encoding, _length)| encoding);
        Ok(Self { content: content.into_owned(), marked })
    }

    /// The text without its byte-order mark, and with its line ends as they are.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// `edited` in this file's encoding, with a byte-order mark if the file has one.
    pub fn encode(&self, edited: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else {
            return edited.into();
        };
        let marked = [BYTE_ORDER_MARK, edited].concat();
        // encoding_rs follows the web standard, which has no UTF-16 encoder.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

/// Whether a file that begins with these bytes is binary: it has a NUL character near its start.
pub fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let (text, _encoding, _malformed) = UTF_8.decode(head);
    text.contains('\0')
}
