use std::collections::BTreeSet;

use countersign_gate::Failure;
use countersign_testkit::confluence::Content;
use serde_json::json;

use super::Wiki;

#[tokio::test]
async fn a_page_comes_with_its_place_labels_files_and_people() {
    for wiki in Wiki::both(&[]).await {
        let mention = wiki.fake.with(|site| site.mention("bo"));
        wiki.set_body("101", &format!("<p>Ask {mention}.</p>"));
        wiki.fake.with(|site| site.content("102").parent = Some("101".into()));
        let page = wiki.read("get_page", json!({ "id": "101" })).await.unwrap();
        assert_eq!(
            page.replace(wiki.fake.url(), "").replace("/wiki", "").trim_end(),
            "Title: VPN\nSpace: IT\nVersion: 1, by Alice Moreno on 2026-03-01\n\
             Link: /pages/viewpage.action?pageId=101\nParent: 100\nChildren: Printers (102)\n\
             Labels: network\nFiles: map.png\n\nAsk @[Bo Chen]."
        );
    }
}

#[tokio::test]
async fn links_panels_and_unknown_macros_are_all_shown() {
    for wiki in Wiki::both(&[]).await {
        let markdown = wiki.markdown("101").await;
        for part in ["(map.png)", "> See [Printers](", "{{roadmap#"] {
            assert!(markdown.contains(part), "{part} is not in {markdown}");
        }
    }
}

#[tokio::test]
async fn a_blog_post_can_be_read_but_not_changed() {
    for wiki in Wiki::both(&[]).await {
        assert_eq!(wiki.markdown("103").await, "They come in May.");
        assert_eq!(
            wiki.refusal("delete_page", json!({ "id": "103" })).await,
            "You see no published page with the id 103. Blog posts, drafts and archived pages \
             cannot be changed."
        );
    }
}

#[tokio::test]
async fn a_long_page_is_read_in_parts_that_add_up() {
    let lines: Vec<_> =
        (0..500).map(|number| format!("Step {number} {}", "é".repeat(90))).collect();
    for wiki in Wiki::both(&[]).await {
        wiki.set_body("102", &format!("<p>{}</p>", lines.join("</p><p>")));
        let (mut whole, mut offset, mut parts) = (String::new(), Some(0), 0);
        while let Some(at) = offset.take() {
            let page = wiki.read("get_page", json!({ "id": "102", "offset": at })).await.unwrap();
            let text = page.split_once("\n\n").unwrap().1;
            let (text, note) = text.split_once("[Lines ").unwrap_or((text, ""));
            offset = note.split_once("offset ").map(|(_, n)| n.replace(".]", "").parse().unwrap());
            whole += text;
            parts += 1;
        }
        assert_eq!((whole.trim_end(), parts), (lines.join("\n\n").as_str(), 2));
    }
}

#[tokio::test]
async fn a_cut_search_has_a_cursor_that_gives_the_rest() {
    for wiki in Wiki::both(&["IT"]).await {
        for number in 0..120 {
            let page = Content::page("IT", None, &format!("Runbook {number}"), "");
            wiki.fake.with(|site| site.add(page));
        }
        let mut arguments = json!({ "cql": "title ~ runbook", "limit": 70 });
        let first = wiki.read("search", arguments.clone()).await.unwrap();
        let (first, note) = first.split_once("[There are more. Continue with cursor ").unwrap();
        arguments["cursor"] = note.split('"').nth(1).into();
        let second = wiki.read("search", arguments).await.unwrap();
        let found: Vec<_> = first.lines().skip(1).chain(second.lines().skip(1)).collect();
        assert_eq!((found.len(), BTreeSet::from_iter(&found).len()), (120, 120));
    }
}

#[tokio::test]
async fn a_search_shows_the_words_around_the_match() {
    for wiki in Wiki::both(&[]).await {
        wiki.set_body("102", &format!("<p>{}Order toner here.</p>", "so ".repeat(50)));
        assert_eq!(
            wiki.read("search", json!({ "cql": "text ~ \"toner\"" })).await.unwrap(),
            "Id | Type | Space | Updated | Title\n102 | page | IT | 2026-03-01 | Printers\n  \
             …so so so so so so so Order toner here.\n"
        );
    }
}

#[tokio::test]
async fn a_bad_query_is_refused_in_confluences_words() {
    for wiki in Wiki::both(&[]).await {
        assert_eq!(
            wiki.read("search", json!({ "cql": "vpn setup" })).await,
            Err(Failure::Rejected(
                "Confluence refused (400 Bad Request): Could not parse cql".into()
            ))
        );
    }
}
