mod memberships;
mod tokens;
mod users;
mod workspaces;

pub use tokens::{NewToken, Principal, Scope};
pub use users::User;
pub use workspaces::Workspace;
pub(crate) use workspaces::create_default_workspace;
