//! Random texts, made of the pieces that converters get wrong.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn pieces(set: &'static str, most: usize) -> impl Strategy<Value = String> + use<> {
    vec(select(set.split('¦').collect::<Vec<_>>()), 1..most).prop_map(|pieces| pieces.concat())
}

const TEXT: &str = "a¦b¦word¦ ¦ ¦ ¦é¦日¦1¦.¦*¦**¦_¦__¦-¦--¦+¦~¦~~¦^¦`¦#¦[¦]¦(¦)¦{¦}¦{{¦}}¦<¦>¦&¦&amp;¦\\¦|¦!¦?¦:¦@¦\"¦=¦\
    :x:¦(x)¦<br>¦<u>¦</u>¦{code}¦]]>¦h1. ¦a.png¦C:\\¦{{date: 2026-01-01}}";

/// One line of text, to be taken literally.
pub(crate) fn text() -> impl Strategy<Value = String> {
    pieces(TEXT, 10)
        .prop_map(|text| text.trim().to_owned())
        .prop_filter("blank", |text| !text.is_empty())
}

pub(crate) fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn inline() -> impl Strategy<Value = String> {
    let tag = select(vec!["strong", "em", "s", "u", "code", r#"a href="https://h/a_b""#]);
    let styled = (tag, text()).prop_map(|(tag, text)| {
        format!("<{tag}>{}</{}>", escape_xml(&text), tag.split(' ').next().unwrap())
    });
    let plain = || text().prop_map(|text| escape_xml(&text));
    let part = prop_oneof![plain(), styled];
    (vec((part, select(vec![" ", " ", ""])), 0..3), plain()).prop_map(|(parts, last)| {
        parts.into_iter().map(|(part, space)| part + space).collect::<String>() + &last
    })
}

fn wrapped(
    tag: &'static str,
    content: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    content.prop_map(move |content| format!("<{tag}>{content}</{tag}>"))
}

fn several(part: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    vec(part, 1..4).prop_map(|parts| parts.concat())
}

fn list() -> impl Strategy<Value = String> {
    let inner = prop_oneof![Just(String::new()), wrapped("ol", several(wrapped("li", inline())))];
    wrapped("ul", several(wrapped("li", (inline(), inner).prop_map(|(text, inner)| text + &inner))))
}

/// Storage format with only what all three formats can hold.
pub(crate) fn common_document() -> impl Strategy<Value = String> {
    let lines = || (inline(), inline()).prop_map(|(first, second)| format!("{first}<br/>{second}"));
    let cell = || wrapped("td", prop_oneof![inline(), lines(), list()]);
    let row = (cell(), cell()).prop_map(|(left, right)| left + &right);
    several(prop_oneof![
        wrapped("p", inline()),
        wrapped("p", lines()),
        wrapped("h2", inline()),
        wrapped("pre", vec(text(), 1..4).prop_map(|lines| escape_xml(&lines.join("\n")))),
        wrapped("blockquote", several(wrapped("p", inline()))),
        wrapped("table", several(wrapped("tr", row))),
        list(),
    ])
}

pub(crate) fn markdown_soup() -> impl Strategy<Value = String> {
    const MARKDOWN: &str = "a¦é¦ ¦  ¦\n¦\n¦\n\n¦\n- ¦\n  - ¦- ¦1. ¦- [ ] ¦- [x] ¦> ¦> [!TIP]\n¦# ¦---¦```¦`¦*¦**¦~~¦[¦]¦]: ¦\
        [a](https://h)¦![a](https://h/a.png)¦\n\n|a|b|\n|-|-|\n|¦|¦<br>¦<sub>¦</sub>¦<sup>¦</sup>¦\\¦@[Ann Lee]¦:x:¦\
        {{status red: No}}¦{{date: 2026-01-01}}¦{{merged}}¦{{¦}}¦https://h/a¦&#10;¦\t";
    pieces(MARKDOWN, 25)
}

pub(crate) fn wiki_soup() -> impl Strategy<Value = String> {
    const WIKI: &str = "a¦b¦é¦ ¦ ¦\n¦\n¦\r\n¦\n\n¦* ¦** ¦# ¦#* ¦- ¦☐ ¦h1. ¦bq. ¦----¦|¦||¦*¦_¦-¦{*}¦{{¦}}¦{}¦[¦]¦[~bo]¦\
        [a|http://h]¦http://h/a¦!a.png!¦!¦\\¦\\\\¦{code}¦{code:c}¦{noformat}¦{quote}¦{panel}¦{color:red}¦{color}¦{toc}¦(x)¦&amp;";
    pieces(WIKI, 25)
}

/// Well-formed storage format, nested in any order.
pub(crate) fn storage_soup() -> impl Strategy<Value = String> {
    const LEAVES: &str = "a¦b c¦ ¦\n ¦*¦&nbsp;¦&lt;¦&bogus;¦<br/>¦<p/>¦<td/>¦<hr/>¦<!-- c -->¦<![CDATA[<]]>¦<x-y>*z*</x-y>¦\
        <ac:link><ri:page ri:content-title='T'/></ac:link>¦<ac:link><ri:user ri:userkey='k'/></ac:link>¦\
        <ac:emoticon ac:name='tick'/>¦<ac:structured-macro ac:name='toc'/>";
    let shells = vec![
        ("<p>", "</p>"),
        ("<h3>", "</h3>"),
        ("<b>", "</b>"),
        ("<em>", "</em>"),
        ("<code>", "</code>"),
        ("<a href='u'>", "</a>"),
        ("<span style='color: red'>", "</span>"),
        ("<div>", "</div>"),
        ("<pre>", "</pre>"),
        ("<blockquote>", "</blockquote>"),
        ("<ul><li>", "</li></ul>"),
        ("<ol start='3'><li>", "</li><li/></ol>"),
        ("<ac:task-list><ac:task><ac:task-body>", "</ac:task-body></ac:task></ac:task-list>"),
        ("<table><tr><th>", "</th></tr></table>"),
        ("<table><tr><td rowspan='2'>", "</td><td/></tr><tr><td>d</td></tr></table>"),
        (
            "<ac:structured-macro ac:name='tip'><ac:rich-text-body>",
            "</ac:rich-text-body></ac:structured-macro>",
        ),
        (
            "<ac:structured-macro ac:name='tab'><ac:rich-text-body>",
            "</ac:rich-text-body></ac:structured-macro>",
        ),
    ];
    pieces(LEAVES, 4).prop_recursive(4, 24, 3, move |inner| {
        several(
            (select(shells.clone()), inner)
                .prop_map(|((open, close), inner)| [open, &inner, close].concat()),
        )
    })
}
