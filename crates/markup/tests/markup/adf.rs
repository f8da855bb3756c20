use countersign_markup::Format::Adf;
use countersign_markup::People;
use serde_json::{Value, json};

use crate::{edit, read, without_digests, write};

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn paragraph(content: &[Value]) -> Value {
    json!({ "type": "paragraph", "content": content })
}

fn document(content: &[Value]) -> Value {
    json!({ "version": 1, "type": "doc", "content": content })
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

pub(crate) fn description() -> String {
    let red = json!({ "type": "textColor", "attrs": { "color": "#ff0000" } });
    let media = json!({ "type": "media", "attrs": { "type": "file", "id": "f1", "collection": "", "alt": "map.png" } });
    let cell = json!({ "type": "tableCell", "attrs": { "background": "#eeeeee" }, "content": [paragraph(&[text("cell")])] });
    let task = json!({ "type": "taskItem", "attrs": { "localId": "t", "state": "TODO" }, "content": [text("renew")] });
    let content = [
        json!({ "type": "paragraph", "attrs": { "localId": "p" }, "content": [
            text("split "),
            text("node "),
            { "type": "text", "text": "very red", "marks": [red, { "type": "strong" }] },
            { "type": "emoji", "attrs": { "shortName": ":tada:", "text": "🎉" } },
            { "type": "inlineCard", "attrs": { "url": "https://h/1" } },
        ] }),
        json!({ "type": "paragraph", "content": [] }),
        json!({ "type": "mediaSingle", "attrs": { "layout": "wide" }, "content": [media] }),
        json!({ "type": "expand", "attrs": { "title": "More" }, "content": [
            { "type": "table", "attrs": { "width": 760.5 }, "content": [{ "type": "tableRow", "content": [cell] }] },
        ] }),
        json!({ "type": "taskList", "attrs": { "localId": "l" }, "content": [task] }),
        json!({ "type": "decisionList", "attrs": { "localId": "d" }, "content": [
            { "type": "decisionItem", "attrs": { "localId": "e", "state": "DECIDED" }, "content": [text("Ship it")] },
        ] }),
    ];
    document(&content).to_string()
}

#[test]
fn an_identifier_in_backticks_is_unchanged_and_monospace() {
    let code = json!({ "type": "text", "text": "max_retry_count", "marks": [{ "type": "code" }] });
    let expected = document(&[paragraph(&[text("Set "), code, text(" to 3")])]);
    assert_eq!(parse(&write(Adf, "Set `max_retry_count` to 3")), expected);
}

#[test]
fn what_markdown_cannot_express_shows_with_its_text() {
    let markdown = "split node {{color}}**very red**{{/color}}🎉<https://h/1>\n\n{{attachment: map.png}}\n\n\
        {{expand: More}}\n\n|  |\n|-|\n| cell |\n\n{{/expand}}\n\n- [ ] renew\n\n{{decisionList: Ship it}}";
    assert_eq!(without_digests(&read(Adf, &description())), markdown);
}

#[test]
fn every_value_outside_an_edit_is_identical() {
    for (old, new, was, now) in [
        ("split", "cut", "split", "cut"),
        ("very", "so", "very", "so"),
        ("| cell", "| box", "\"cell\"", "\"box\""),
        ("[ ]", "[x]", "TODO", "DONE"),
    ] {
        let edited = edit(Adf, &description(), old, new).unwrap();
        assert_eq!(parse(&edited), parse(&description().replace(was, now)));
    }
}

#[test]
fn an_empty_field_is_an_empty_document() {
    assert_eq!(read(Adf, "null"), "");
    assert_eq!(parse(&write(Adf, "")), document(&[]));
}

#[test]
fn a_bare_address_becomes_a_link() {
    assert_eq!(read(Adf, &write(Adf, "(see https://h/a_(b)).")), "(see <https://h/a_(b)>).");
}

#[test]
fn nesting_that_adf_forbids_is_flattened_or_refused() {
    assert_eq!(read(Adf, &write(Adf, "> # Title\n>\n> > deep")), "> Title\n>\n> deep");
    let refusal = countersign_markup::write(Adf, "> | a |\n> |-|", &People::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "ADF does not allow a table inside a blockquote; move it out");
}
