//! Text out of files, and back into them.

mod image;
mod lines;
mod text;

pub use image::image_type;
pub use lines::{keep_line_ends, lines, with_line_feeds};
pub use text::{NotText, Text, is_binary};
