use countersign_gate::{Failure, Read};
use countersign_net::Request;
use futures::future::{join, try_join3};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::confluence::Confluence;
use crate::confluence::content::{Content, Id};
use crate::confluence::pages::{Kind, Page};
use crate::paging;

const MAX_LISTED: usize = 50;

/// Read a page or blog post as Markdown, with its labels, files and child pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::confluence) struct GetPage {
    id: Id,
    /// To continue a long page.
    offset: Option<usize>,
    column: Option<usize>,
}

impl Read for GetPage {
    type Source = Confluence;
    const NAME: &'static str = "confluence_get_page";

    async fn run(self, confluence: &Confluence) -> Result<String, Failure> {
        let page = confluence.readable(&self.id).await?;
        let markdown = confluence.shown(page.content.text()?).await;
        let part = paging::Page { offset: self.offset, limit: None, column: self.column };
        let header = match self.offset.max(self.column) {
            None | Some(0 | 1) => header(confluence, &page).await?,
            _ => format!("{}, version {}, continued\n", page.heading, page.version()),
        };
        Ok(format!("{header}\n{}", part.of(&markdown)?))
    }
}

async fn header(confluence: &Confluence, page: &Page) -> Result<String, Failure> {
    let Page { heading, content, kind } = page;
    let id = &heading.id;
    let files = confluence.attachments_request(page);
    let files = named(confluence, files, |file| file.title.clone(), format!("container = {id}"));
    let children = async {
        if *kind != Kind::Page {
            return Ok(String::new());
        }
        let name = |child: &Content| format!("{} ({})", child.title, child.id);
        named(confluence, confluence.children_request(page), name, format!("parent = {id}")).await
    };
    let lists = try_join3(confluence.labels(page), files, children);
    let (lists, author) = join(lists, confluence.author(&content.version)).await;
    let (labels, files, children) = lists?;

    let fields = [
        ("Title", heading.title.clone()),
        ("Space", heading.space.clone()),
        ("Status", if content.status == "current" { "" } else { &content.status }.to_owned()),
        ("Version", format!("{}, by {author} on {}", page.version(), content.version.day())),
        ("Link", confluence.link_to(id)),
        ("Parent", content.parent().unwrap_or_default()),
        ("Children", children),
        ("Labels", labels.join(", ")),
        ("Files", files),
    ];
    let filled = fields.iter().filter(|(_, value)| !value.is_empty());
    Ok(filled.map(|(name, value)| format!("{name}: {value}\n")).collect())
}

/// The start of a list, with the search that gives all of it.
async fn named(
    confluence: &Confluence,
    request: Request,
    name: fn(&Content) -> String,
    cql: String,
) -> Result<String, Failure> {
    let listed = confluence.list::<Content>(request, MAX_LISTED, None).await?;
    let names = listed.items.iter().map(name).collect::<Vec<_>>().join(", ");
    Ok(match listed.cursor {
        Some(_) => format!("{names} and more (search for `{cql}`)"),
        None => names,
    })
}
