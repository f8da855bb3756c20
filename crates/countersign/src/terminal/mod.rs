//! Everything that is printed or typed. Text is made harmless here, on its way out.

mod editor;
mod output;
pub(crate) mod prompt;
mod sheet;
pub(crate) mod style;
mod visible;

pub(crate) use self::editor::Editor;
pub(crate) use self::output::{note, print, print_json, print_text, report_error, show};
pub(crate) use self::sheet::{Sheet, Span, pad, span, width};
