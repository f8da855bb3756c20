use sea_orm::{ConnectionTrait, FromQueryResult, Statement};

use crate::people::{role_in_workspace, secrets, tokens};
use crate::{Principal, Result, Store, Time, Token};

/// Every MCP request starts with this, and a read needs no other query.
const QUERY: &str = "
    SELECT tokens.*, users.owner, memberships.role,
        authorizations.access_expires_at,
        (SELECT settings_revision FROM installation) AS settings_revision
    FROM tokens
    JOIN users ON users.id = tokens.user_id AND users.active
    LEFT JOIN memberships
        ON memberships.workspace_id = tokens.workspace_id AND memberships.user_id = tokens.user_id
    LEFT JOIN authorizations ON authorizations.token_id = tokens.id
    WHERE tokens.hash = $1";

/// The holder of a workspace's token, and the revision of the settings, at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Bearer {
    pub principal: Principal,
    pub settings_revision: i64,
}

impl Store {
    /// Also notes the token's use.
    pub async fn bearer(&self, secret: &str) -> Result<Option<Bearer>> {
        let backend = self.reader.get_database_backend();
        let query = Statement::from_sql_and_values(backend, QUERY, [secrets::hash(secret).into()]);
        let Some(row) = self.reader.query_one_raw(query).await? else {
            return Ok(None);
        };
        let token = Token::try_from(tokens::Model::from_query_result(&row, "")?)?;
        let role = role_in_workspace(row.try_get("", "owner")?, row.try_get("", "role")?)?;
        let ends: [Option<Time>; 2] = [token.expires_at, row.try_get("", "access_expires_at")?];
        let expired = ends.into_iter().flatten().any(|end| end <= self.now());
        let (Some(workspace), Some(role), false) = (token.workspace, role, expired) else {
            return Ok(None);
        };
        self.note_use(&token);
        let Token { id, user, scope, mode, .. } = token;
        Ok(Some(Bearer {
            principal: Principal { token: id, scope, mode, workspace, user, role },
            settings_revision: row.try_get("", "settings_revision")?,
        }))
    }
}
