use countersign_gate::{Failure, Read};
use schemars::JsonSchema;
use serde::Deserialize;

use super::more;
use crate::confluence::Confluence;
use crate::confluence::spaces::Space;

const LIMIT: usize = 200;

/// List spaces, with their keys and home pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::confluence) struct ListSpaces {
    cursor: Option<String>,
}

impl Read for ListSpaces {
    type Source = Confluence;
    const NAME: &'static str = "confluence_list_spaces";

    async fn run(self, confluence: &Confluence) -> Result<String, Failure> {
        let request = confluence.spaces_request(&confluence.scope.keys().collect::<Vec<_>>());
        let listed = confluence.list::<Space>(request, LIMIT, self.cursor).await?;
        let mut text = String::from("Key | Name | Home page\n");
        for space in listed.items.iter().filter(|space| confluence.scope.holds(&space.key)) {
            let home = space.home().unwrap_or_else(|| "-".into());
            text += &format!("{} | {} | {home}\n", space.key, space.name);
        }
        Ok(text + &more(listed.cursor))
    }
}
