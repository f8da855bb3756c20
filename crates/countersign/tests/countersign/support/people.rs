//! Browsers, and the people and workspaces of a server that is shared.

use countersign_accounts::operator;
use countersign_gate::{Role, WorkspaceId};
use countersign_store::Actor;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Answer, Api, TestApp};

impl Api {
    /// Posts to a route that signs in, and gives a browser with the cookie, or else the refusal.
    pub(crate) async fn sign_in(&self, path: &str, body: Value) -> Result<Api, Answer> {
        let response = self.anonymous(Method::POST, path).json(&body).send().await.unwrap();
        let Some(cookie) = response.headers().get("set-cookie") else {
            return Err(Answer::from(response).await);
        };
        let cookie = cookie.to_str().unwrap().split(';').next().unwrap();
        Ok(self.without_token().with_header("cookie", cookie))
    }

    pub(crate) fn in_workspace(&self, workspace: WorkspaceId) -> Api {
        self.with_header("countersign-workspace", &workspace.to_string())
    }

    /// The secret of a new invitation.
    pub(crate) async fn invite(&self, role: Role) -> String {
        let created =
            self.post("/invitations", json!({ "name": "Somebody", "role": role })).await.ok();
        secret_of(created["link"].as_str().unwrap())
    }

    /// One field of each item of a list.
    pub(crate) async fn column(&self, path: &str, field: &str) -> Vec<Value> {
        let list = self.get(path).await.ok();
        list["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
    }
}

pub(crate) fn secret_of(link: &str) -> String {
    link.trim().split_once('#').unwrap().1.to_owned()
}

impl TestApp {
    /// A new browser, in which a user has signed in with a link.
    pub(crate) async fn browser(&self, name: &str) -> Api {
        let user = self.store().user_named(name).await.unwrap().unwrap().id;
        let link = operator::sign_in_link(self.store(), &self.node.app.url, user).await.unwrap();
        self.sign_in("/session", json!({ "link": secret_of(&link) })).await.unwrap()
    }

    pub(crate) async fn new_workspace(&self, name: &str) -> WorkspaceId {
        let created = self.post("/workspaces", json!({ "name": name })).await.ok();
        serde_json::from_value(created["id"].clone()).unwrap()
    }

    /// A new user who is in this workspace alone, in a browser.
    pub(crate) async fn user_of(&self, workspace: WorkspaceId, name: &str, role: Role) -> Api {
        operator::add_user(self.store(), workspace, name, role).await.unwrap();
        self.browser(name).await
    }

    pub(crate) async fn join(&self, workspace: WorkspaceId, name: &str, role: Role) {
        let user = self.store().user_named(name).await.unwrap().unwrap().id;
        let mut transaction = self.store().begin_audited().await.unwrap();
        transaction.set_role(Actor::OPERATOR, workspace, user, role).await.unwrap();
        transaction.commit().await.unwrap();
    }

    /// The path of something about a person, such as their `role`.
    pub(crate) async fn person(&self, name: &str, aspect: &str) -> String {
        let user = self.store().user_named(name).await.unwrap().unwrap().id;
        format!("/people/{user}/{aspect}")
    }
}
