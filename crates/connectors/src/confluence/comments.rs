//! Comments. Cloud keeps inline ones apart, and lists one level of a thread at a time.

use countersign_gate::Failure;
use countersign_net::{Method, Request};
use futures::future::try_join;
use serde::{Deserialize, Serialize};

use super::Confluence;
use super::content::Content;
use super::pages::Page;

const EXPANSIONS: &str =
    "body.storage,version,ancestors,container,extensions.inlineProperties,extensions.resolution";

/// How to reach a comment.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CommentId {
    pub(super) id: String,
    pub(super) place: Place,
}

/// Data Center's API treats both alike, so there every comment counts as in the footer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Place {
    Footer,
    Inline,
}

impl Place {
    pub(super) fn collection(self) -> &'static str {
        match self {
            Self::Footer => "footer-comments",
            Self::Inline => "inline-comments",
        }
    }
}

#[derive(Clone)]
pub(super) struct Comment {
    pub(super) place: Place,
    pub(super) content: Content,
}

impl Comment {
    pub(super) fn id(&self) -> CommentId {
        CommentId { id: self.content.id.clone(), place: self.place }
    }
}

/// A page's comments, as far as one listing gives them.
pub(super) struct Discussion(Vec<Comment>);

impl Discussion {
    /// The comments that answer no other.
    pub(super) fn openers(&self) -> Vec<Comment> {
        self.under(None)
    }

    fn under(&self, parent: Option<&str>) -> Vec<Comment> {
        self.0.iter().filter(|one| one.content.parent().as_deref() == parent).cloned().collect()
    }
}

impl Confluence {
    /// A comment, and the page in scope that it is on.
    pub(super) async fn comment(&self, id: &str) -> Result<(Comment, Page), Failure> {
        for place in [Place::Footer, Place::Inline] {
            let found = self.find_comment(&CommentId { id: id.to_owned(), place }).await?;
            if let Some(comment) = found
                && let Some(page) = comment.content.page()
            {
                return Ok((comment, self.page(&page).await?));
            }
        }
        Err(Failure::Rejected(format!(
            "You see no comment on a page with the id {id}. confluence_list_comments gives ids."
        )))
    }

    pub(super) async fn find_comment(&self, id: &CommentId) -> Result<Option<Comment>, Failure> {
        let request = self.with_text(self.comment_request(Method::GET, id));
        let found: Option<Content> = self.site.api.find(request).await?;
        let is_comment = |content: &Content| {
            (self.site.is_cloud() || content.kind == "comment") && content.status == "current"
        };
        Ok(found.filter(is_comment).map(|content| Comment { place: id.place, content }))
    }

    pub(super) fn comment_request(&self, method: Method, comment: &CommentId) -> Request {
        if self.site.is_cloud() {
            Request::new(method, "api/v2/{}/{}", &[comment.place.collection(), &comment.id])
        } else {
            Request::new(method, "rest/api/content/{}", &[&comment.id])
        }
    }

    pub(super) async fn discussion(&self, page: &Page) -> Result<Discussion, Failure> {
        let id = page.heading.id.as_str();
        if !self.site.is_cloud() {
            let request = Request::get("rest/api/content/{}/child/comment", &[id]);
            return self
                .comments(request.query("depth", "all"), Place::Footer)
                .await
                .map(Discussion);
        }
        let of = |place: Place| {
            let path = [page.kind.collection(), id, place.collection()];
            self.comments(Request::get("api/v2/{}/{}/{}", &path), place)
        };
        let (footer, inline) = try_join(of(Place::Footer), of(Place::Inline)).await?;
        Ok(Discussion([footer, inline].concat()))
    }

    pub(super) async fn replies(
        &self,
        to: &CommentId,
        discussion: &Discussion,
    ) -> Result<Vec<Comment>, Failure> {
        if !self.site.is_cloud() {
            return Ok(discussion.under(Some(&to.id)));
        }
        let request = Request::get("api/v2/{}/{}/children", &[to.place.collection(), &to.id]);
        self.comments(request, to.place).await
    }

    /// The comments directly under another, or without one, directly on the page.
    pub(super) async fn comments_under(
        &self,
        page: &Page,
        parent: Option<&CommentId>,
    ) -> Result<Vec<Comment>, Failure> {
        let discussion = self.discussion(page).await?;
        match parent {
            Some(parent) => self.replies(parent, &discussion).await,
            None => Ok(discussion.openers()),
        }
    }

    async fn comments(&self, request: Request, place: Place) -> Result<Vec<Comment>, Failure> {
        let all: Vec<Content> = self.list_all(self.with_text(request)).await?;
        Ok(all.into_iter().map(|content| Comment { place, content }).collect())
    }

    fn with_text(&self, request: Request) -> Request {
        if self.site.is_cloud() {
            request.query("body-format", "storage")
        } else {
            request.query("expand", EXPANSIONS)
        }
    }
}
