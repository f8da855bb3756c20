//! What the fake holds, and the rules that both editions keep.

use serde_json::Value;

use super::{FakeConfluence, Handled, refuse};
use crate::fake::{Received, Reply};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub id: String,
    /// `page`, `blogpost`, `comment` or `attachment`.
    pub kind: &'static str,
    pub status: &'static str,
    pub space: &'static str,
    pub title: String,
    pub version: u64,
    pub author: &'static str,
    /// Storage format, or an attachment's text.
    pub body: String,
    pub parent: Option<String>,
    /// The page of a comment or an attachment.
    pub container: Option<String>,
    /// What an inline comment is about.
    pub selection: Option<String>,
    pub labels: Vec<String>,
    pub is_watched: bool,
}

impl Content {
    pub fn page(space: &'static str, parent: Option<&str>, title: &str, body: &str) -> Self {
        Self {
            kind: "page",
            status: "current",
            space,
            title: title.into(),
            version: 1,
            author: "alice",
            body: body.into(),
            parent: parent.map(str::to_owned),
            ..Self::default()
        }
    }

    pub fn comment(&self, body: &str) -> Self {
        let on_page = Self { kind: "comment", ..Self::page(self.space, None, "", body) };
        if self.kind != "comment" {
            return Self { container: Some(self.id.clone()), ..on_page };
        }
        let (container, selection) = (self.container.clone(), self.selection.clone());
        Self { parent: Some(self.id.clone()), container, selection, ..on_page }
    }

    pub(super) fn is_on(&self, page: &str, kind: &str) -> bool {
        self.kind == kind && self.container.as_deref() == Some(page)
    }

    pub(super) fn is_under(&self, parent: &str) -> bool {
        self.parent.as_deref() == Some(parent)
    }

    pub(super) fn fits(&self, request: &Received, parameter: &str) -> bool {
        request.parameter(parameter).is_none_or(|title| title == self.title)
    }
}

impl FakeConfluence {
    pub fn content(&mut self, id: &str) -> &mut Content {
        self.find(id).unwrap_or_else(|_| panic!("there is no {id}"))
    }

    /// Gives it an id, unless it has one.
    pub fn add(&mut self, mut content: Content) -> Content {
        if content.id.is_empty() {
            self.last_id += 1;
            content.id = self.last_id.to_string();
        }
        self.contents.push(content.clone());
        content
    }

    pub(super) fn find(&mut self, id: &str) -> Result<&mut Content, Reply> {
        let found = self.contents.iter_mut().find(|content| content.id == id);
        found.ok_or_else(|| refuse(404, "No content found with this id"))
    }

    pub(super) fn current(&self, wanted: impl Fn(&Content) -> bool) -> Vec<&Content> {
        self.contents.iter().filter(|one| one.status == "current" && wanted(one)).collect()
    }

    pub(super) fn create(&mut self, page: Content) -> Result<Content, Reply> {
        self.check_title(&page)?;
        Ok(self.add(page))
    }

    /// Restoring a page changes nothing else about it.
    pub(super) fn update(&mut self, id: &str, sent: &Value, body: &str) -> Result<Content, Reply> {
        if self.loses_races {
            self.find(id)?.version += 1;
        }
        let mut next = self.find(id)?.clone();
        if sent["version"]["number"] != next.version + 1 {
            return Err(refuse(409, "Version must be incremented on update."));
        }
        if next.status == "current" {
            next.title = sent["title"].as_str().unwrap_or(&next.title).to_owned();
            next.body = body.to_owned();
        }
        (next.status, next.author, next.version) = ("current", "alice", next.version + 1);
        self.check_title(&next)?;
        *self.find(id)? = next.clone();
        Ok(next)
    }

    pub(super) fn relocate(&mut self, id: &str, parent: &str) -> Result<(), Reply> {
        let family = self.family(id);
        if family.iter().any(|member| member == parent) {
            return Err(refuse(400, "Cannot move a page beneath one of its descendants."));
        }
        let space = self.find(parent)?.space;
        for member in family {
            self.find(&member)?.space = space;
        }
        self.find(id)?.parent = Some(parent.to_owned());
        Ok(())
    }

    /// A page goes to the trash, and its children move up. Anything else is gone for good.
    pub(super) fn delete(&mut self, id: &str) -> Handled {
        let content = self.find(id)?;
        if content.kind == "page" {
            content.status = "trashed";
            let parent = content.parent.clone();
            for child in self.contents.iter_mut().filter(|one| one.is_under(id)) {
                child.parent.clone_from(&parent);
            }
        } else {
            let family = self.family(id);
            self.contents.retain(|one| !family.contains(&one.id));
        }
        Ok(Reply::empty(204))
    }

    fn family(&self, id: &str) -> Vec<String> {
        let children = self.current(|one| one.is_under(id));
        children.iter().flat_map(|child| self.family(&child.id)).chain([id.to_owned()]).collect()
    }

    fn check_title(&self, page: &Content) -> Result<(), Reply> {
        let clashes = |one: &Content| {
            (one.kind, one.space, &one.title) == ("page", page.space, &page.title)
                && one.id != page.id
        };
        if page.kind == "page" && !self.current(clashes).is_empty() {
            return Err(refuse(400, "A page with this title already exists."));
        }
        Ok(())
    }
}
