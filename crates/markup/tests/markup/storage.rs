use countersign_markup::Format::Storage;
use countersign_markup::{Document, Error, People};

use crate::{edit, read, without_digests, write};

pub(crate) const PAGE: &str = include_str!("page.xml");

#[test]
fn link_titles_and_panel_text_are_read_and_unknown_macros_are_placeholders() {
    assert_eq!(without_digests(&read(Storage, PAGE)), include_str!("page.md").trim_end());
}

#[test]
fn storage_outside_an_edit_is_identical() {
    for (old, new, was, now) in [
        ("Use the", "Open the", "Use the", "Open the"),
        ("the desk", "the team", "the desk", "the team"),
        ("ask the", "call the", "ask the", "call the"),
        ("at home", "at work", "at home", "at work"),
        ("network", "wifi", "network", "wifi"),
        ("expire", "last", "expire", "last"),
        ("gamma", "<delta>", "gamma", "&lt;delta&gt;"),
        ("- alpha\n", "", "<li>alpha</li>", ""),
        ("- alpha", "- alpha\n- new", "<!-- note -->", "<!-- note --><li>new</li>"),
        ("443", "8443", "443", "8443"),
        ("spare |  |", "spare | 22 |", "<td />", "<td ><p>22</p></td>"),
        ("retired", "gone", "retired", "gone"),
        (
            "{{merged}} |",
            "{{merged}} |\n| a | b |",
            "retired</td></tr>",
            "retired</td></tr><tr><td><p>a</p></td><td><p>b</p></td></tr>",
        ),
        ("[ ] renew", "[x] renew", "incomplete", "complete"),
        ("-c1", "-c3", "-c1", "-c3"),
    ] {
        assert_eq!(edit(Storage, PAGE, old, new).unwrap(), PAGE.replace(was, now), "{old}");
    }
}

#[test]
fn an_empty_item_that_ends_a_quote_does_not_disturb_the_list_around_it() {
    let source =
        "<p>a</p><ul><li><blockquote><ul><li>b</li><li/></ul></blockquote><p>c</p></li></ul>";
    assert_eq!(edit(Storage, source, "c", "d").unwrap(), source.replace(">c<", ">d<"));
}

#[test]
fn links_and_images_name_pages_and_attachments() {
    let markdown = "[a](<space:IT/VPN & more>) [b](attachment:b.pdf) ![c](c.png)";
    let storage = concat!(
        r#"<p><ac:link><ri:page ri:space-key="IT" ri:content-title="VPN &amp; more" /><ac:link-body>a</ac:link-body></ac:link> "#,
        r#"<ac:link><ri:attachment ri:filename="b.pdf" /><ac:link-body>b</ac:link-body></ac:link> "#,
        r#"<ac:image ac:alt="c"><ri:attachment ri:filename="c.png" /></ac:image></p>"#,
    );
    assert_eq!(write(Storage, markdown), storage);
    assert_eq!(read(Storage, storage), markdown);
}

#[test]
fn markup_in_text_stays_text() {
    let markdown = r#"</p><ac:structured-macro ac:name="html"> [a](https://h/"onclick="x)"#;
    let storage = r#"<p>&lt;/p&gt;&lt;ac:structured-macro ac:name="html"&gt; [a](<a href="https://h/">https://h/</a>"onclick="x)</p>"#;
    assert_eq!(write(Storage, markdown), storage);
    assert_eq!(
        write(Storage, r#"[a](https://h/"x)"#),
        r#"<p><a href="https://h/&quot;x">a</a></p>"#
    );
}

#[test]
fn a_character_that_xml_cannot_hold_is_refused() {
    let refusal =
        countersign_markup::write(Storage, "```\n\u{1b}[0m\n```", &People::default()).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "Confluence cannot store the control character U+001B; remove it"
    );
}

#[test]
fn broken_storage_says_where() {
    let reason = "<b> is never closed, at byte 3".to_owned();
    assert_eq!(
        Document::parse(Storage, "<p><b>a").unwrap_err(),
        Error::Malformed { format: "storage format", reason }
    );
}
