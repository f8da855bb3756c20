use countersign_markup::Format::Storage;
use countersign_markup::{Document, Error, People, replace};

use crate::storage::PAGE;
use crate::{edit, placeholder, read};

const MACRO: &str = r#"<ac:structured-macro ac:name="jira"><ac:parameter ac:name="key">OPS-7</ac:parameter></ac:structured-macro>"#;

fn rewrite(source: &str, markdown: &str) -> Result<String, Error> {
    Document::parse(Storage, source)?.rewrite(markdown, &People::default())
}

#[test]
fn a_snippet_must_match_exactly_once() {
    let markdown = "restart the gateway, then restart the agent";
    assert_eq!(replace(markdown, "restart the", "x"), Err(Error::SeveralMatches { count: 2 }));
    assert_eq!(replace("aaa", "aa", "x"), Err(Error::SeveralMatches { count: 2 }));
    assert_eq!(replace(markdown, "", "x"), Err(Error::EmptySnippet));
    assert_eq!(replace(markdown, "stop it", "x"), Err(Error::NoMatch { diverges_after: None }));
    let diverges_after = Some("then restart the".to_owned());
    assert_eq!(
        replace(markdown, "then restart the Agent", "x"),
        Err(Error::NoMatch { diverges_after })
    );
}

#[test]
fn a_whole_new_text_keeps_the_bytes_of_unchanged_and_moved_blocks() {
    let source = r#"<p class="a">first&nbsp;one</p><p class="b">second</p><p class="c">third has many words</p>"#;
    let expected = r#"<p class="b">second</p><p>new</p><p class="c">third has few words</p><p class="a">first&nbsp;one</p>"#;
    assert_eq!(
        rewrite(source, "second\n\nnew\n\nthird has few words\n\nfirst one").unwrap(),
        expected
    );
}

#[test]
fn a_moved_image_keeps_its_size() {
    let image = r#"<ac:image ac:width="9"><ri:attachment ri:filename="a.png" /></ac:image>"#;
    let moved = rewrite(&format!("<p>{image}</p>"), "- ![](a.png)").unwrap();
    assert_eq!(moved, format!("<ul><li>{image}</li></ul>"));
}

#[test]
fn a_placeholder_can_be_moved_and_removed() {
    let source = format!("<p>a</p>{MACRO}");
    let markdown = read(Storage, &source);
    let moved = rewrite(&source, &format!("> {}\n\na", placeholder(&markdown, "jira")));
    assert_eq!(moved.unwrap(), format!("<blockquote>{MACRO}</blockquote><p>a</p>"));
    assert_eq!(rewrite(&source, "a").unwrap(), "<p>a</p>");
}

#[test]
fn a_placeholder_from_another_document_is_refused() {
    let markdown = read(Storage, MACRO);
    let key = markdown.replace(": key=OPS-7", "");
    assert_eq!(
        rewrite(&MACRO.replace("OPS-7", "OPS-8"), &markdown),
        Err(Error::UnknownPlaceholder(key))
    );
}

#[test]
fn an_edit_inside_a_placeholder_is_refused_and_not_dropped() {
    let key = read(Storage, MACRO).replace(": key=OPS-7", "");
    assert_eq!(edit(Storage, MACRO, "OPS-7", "OPS-8"), Err(Error::EditedPlaceholder(key)));
}

#[test]
fn half_a_pair_of_placeholders_is_refused() {
    let markdown = read(Storage, PAGE);
    let comment = placeholder(&markdown, "comment");
    assert_eq!(
        edit(Storage, PAGE, "{{/comment}}", ""),
        Err(Error::UnpairedPlaceholder(comment.to_owned()))
    );
    let without_opener = edit(Storage, PAGE, placeholder(&markdown, "expand"), "");
    assert_eq!(without_opener, Err(Error::UnpairedPlaceholder("{{/expand}}".to_owned())));
}

#[test]
fn a_cell_that_markdown_would_drop_is_refused() {
    let refusal = rewrite("", "| a |\n|-|\n| `b | c` |").unwrap_err().to_string();
    assert_eq!(
        refusal,
        r"a table row has more cells than its header; write \| for a pipe in a cell, in code too"
    );
}
