//! MCP clients: who they are, what they may do unasked, and how they signed in.

mod authorizations;
mod bearer;
mod grants;

pub use authorizations::{Authorization, CodeTerms, Issued};
pub use bearer::Bearer;
pub use grants::ClientGrant;
