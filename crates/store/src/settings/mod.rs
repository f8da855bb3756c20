mod sections;
mod sources;

pub use sections::Section;
pub use sources::{Source, SourceVersion};
