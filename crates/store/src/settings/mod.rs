mod credentials;
mod sections;
mod sources;

pub use credentials::Login;
pub use sections::Section;
pub use sources::{Source, SourceVersion};
