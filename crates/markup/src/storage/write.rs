use std::borrow::Cow;

use quick_xml::escape::partial_escape;

use super::{PANELS, STYLES};
use crate::error::Error;
use crate::links::Target;
use crate::people::UserId;
use crate::tree::{Atom, Block, Code, Inline, Kind, List, Mark, Source, State, Step, Style, nest};

pub(crate) fn write(root: &Block) -> Result<String, Error> {
    let mut out = String::new();
    push_block(&mut out, root, false)?;
    Ok(out)
}

/// `bare` leaves a paragraph's tags out.
fn push_block(out: &mut String, block: &Block, bare: bool) -> Result<(), Error> {
    let (open, close) = match block.source.as_deref() {
        _ if bare => Default::default(),
        Some(source)
            if block.state == State::Kept
                && !(source.is_implied() && block.kind == Kind::Paragraph) =>
        {
            (source.open.as_str().into(), source.close.as_str().into())
        }
        Some(source) if !source.is_implied() => reopen(source, block),
        _ => {
            let (open, close) = tags(&block.kind)?;
            (open.into(), close.into())
        }
    };
    out.extend([block.gap.as_str(), &open]);
    match (&block.kind, &block.source) {
        (Kind::Code(_), Some(source)) if block.state == State::Kept => out.push_str(&source.body),
        (Kind::Code(code), _) if open.starts_with("<pre") => out.push_str(&escape(&code.text)?),
        (Kind::Code(code), _) => {
            out.extend(["<![CDATA[", &legal(&code.text)?.replace("]]>", "]]]]><![CDATA[>"), "]]>"])
        }
        _ => {
            push_inlines(out, &block.inlines)?;
            push_children(out, block)?;
        }
    }
    out.push_str(&close);
    Ok(())
}

fn push_children(out: &mut String, parent: &Block) -> Result<(), Error> {
    let mut after_bare = false;
    for (index, child) in parent.children.iter().enumerate() {
        let may_be_bare = match &child.source {
            Some(source) => source.is_implied(),
            None => index == 0 && matches!(parent.kind, Kind::Item { .. }),
        };
        let bare = child.kind == Kind::Paragraph && may_be_bare && !after_bare;
        push_block(out, child, bare)?;
        let is_filler =
            |source: &Source| !source.open.starts_with('<') || source.open.starts_with("<!");
        if child.kind != Kind::Hidden || !child.source.as_deref().is_some_and(is_filler) {
            after_bare = bare;
        }
    }
    Ok(())
}

/// An edited block's own tags, made to fit what it now holds.
fn reopen<'a>(source: &'a Source, block: &Block) -> (Cow<'a, str>, Cow<'a, str>) {
    let (mut open, mut close) = (Cow::from(&source.open), Cow::from(&source.close));
    if let Kind::Item { done: Some(done) } = block.kind {
        let (was, now) = (task_status(!done), task_status(done));
        (open, close) = (open.replace(&was, &now).into(), close.replace(&was, &now).into());
    }
    let has_content = matches!(block.kind, Kind::Code(_)) || !block.children.is_empty();
    if has_content && let Some(tag) = source.open.strip_suffix("/>") {
        let name = tag
            .rsplit('<')
            .next()
            .and_then(|tag| tag.split_whitespace().next())
            .unwrap_or_default();
        open = format!("{}>", &open[..open.len() - "/>".len()]).into();
        close = format!("</{name}>{close}").into();
    }
    (open, close)
}

fn task_status(done: bool) -> String {
    format!("<ac:task-status>{}</ac:task-status>", if done { "complete" } else { "incomplete" })
}

fn element(name: &str) -> (String, String) {
    (format!("<{name}>"), format!("</{name}>"))
}

fn macro_tags(
    name: &str,
    parameters: &[(&str, &str)],
    body: Option<&str>,
) -> Result<(String, String), Error> {
    let mut open = format!(r#"<ac:structured-macro ac:name="{name}">"#);
    for (name, value) in parameters.iter().filter(|(_, value)| !value.is_empty()) {
        open.push_str(&format!(
            r#"<ac:parameter ac:name="{name}">{}</ac:parameter>"#,
            escape(value)?
        ));
    }
    let (body_open, body_close) = body.map(element).unwrap_or_default();
    Ok((open + &body_open, body_close + "</ac:structured-macro>"))
}

fn tags(kind: &Kind) -> Result<(String, String), Error> {
    Ok(match kind {
        Kind::Paragraph => element("p"),
        Kind::Heading(level) => element(&format!("h{level}")),
        Kind::Code(Code { language, title, .. }) => macro_tags(
            "code",
            &[("language", language), ("title", title)],
            Some("ac:plain-text-body"),
        )?,
        Kind::Quote => element("blockquote"),
        Kind::Panel(panel) => {
            let name =
                PANELS.iter().find(|(_, known)| known == panel).map_or("info", |(name, _)| name);
            macro_tags(name, &[], Some("ac:rich-text-body"))?
        }
        Kind::List(List::Bullets) => element("ul"),
        Kind::List(List::Numbers { start: 1 }) => element("ol"),
        Kind::List(List::Numbers { start }) => {
            (format!(r#"<ol start="{start}">"#), "</ol>".to_owned())
        }
        Kind::List(List::Tasks) => element("ac:task-list"),
        Kind::Item { done: None } => element("li"),
        Kind::Item { done: Some(done) } => (
            format!("<ac:task>{}<ac:task-body>", task_status(*done)),
            "</ac:task-body></ac:task>".to_owned(),
        ),
        Kind::Rule => ("<hr />".to_owned(), String::new()),
        Kind::Table => ("<table><tbody>".to_owned(), "</tbody></table>".to_owned()),
        Kind::Row => element("tr"),
        Kind::Cell { header, .. } => element(if *header { "th" } else { "td" }),
        Kind::Document | Kind::Covered | Kind::Hidden | Kind::Placeholder(_) => Default::default(),
    })
}

fn push_inlines(out: &mut String, inlines: &[Inline]) -> Result<(), Error> {
    for step in nest(inlines) {
        match step {
            Step::Open(Mark { source: Some(source), .. }) => out.push_str(&source.open),
            Step::Close(Mark { source: Some(source), .. }) => out.push_str(&source.close),
            Step::Content(Inline { source: Some(source), .. }) => out.push_str(source),
            Step::Open(mark) => out.push_str(&style_tags(&mark.style)?.0),
            Step::Close(mark) => out.push_str(&style_tags(&mark.style)?.1),
            Step::Content(inline) => out.push_str(&atom(&inline.atom)?),
        }
    }
    Ok(())
}

fn style_tags(style: &Style) -> Result<(String, String), Error> {
    let Style::Link(target) = style else {
        return Ok(STYLES
            .iter()
            .find(|(_, known)| known == style)
            .map(|(name, _)| element(name))
            .unwrap_or_default());
    };
    Ok(match Target::of_link(target) {
        Target::Address(address) => {
            (format!("<a{}>", attribute("href", address)?), "</a>".to_owned())
        }
        target => (
            format!("<ac:link>{}<ac:link-body>", resource(target)?),
            "</ac:link-body></ac:link>".to_owned(),
        ),
    })
}

fn resource(target: Target) -> Result<String, Error> {
    Ok(match target {
        Target::Page { space, title } => {
            let space = attribute("ri:space-key", space.unwrap_or_default())?;
            format!("<ri:page{space}{} />", attribute("ri:content-title", title)?)
        }
        Target::Attachment(name) => format!("<ri:attachment{} />", attribute("ri:filename", name)?),
        Target::Address(address) => format!("<ri:url{} />", attribute("ri:value", address)?),
    })
}

fn atom(atom: &Atom) -> Result<String, Error> {
    Ok(match atom {
        Atom::Text(text) => escape(text)?.into_owned(),
        Atom::Break => "<br />".to_owned(),
        Atom::Image { alt, target } => {
            format!(
                "<ac:image{}>{}</ac:image>",
                attribute("ac:alt", alt)?,
                resource(Target::of_image(target))?
            )
        }
        Atom::Mention(mention) => {
            let id = mention.id()?;
            let name = match id {
                UserId::Account(_) => "ri:account-id",
                UserId::Username(_) => "ri:username",
                UserId::Key(_) => "ri:userkey",
            };
            format!("<ac:link><ri:user{} /></ac:link>", attribute(name, id.as_str())?)
        }
        Atom::Emoji(emoji) => format!(r#"<ac:emoticon ac:name="{}" />"#, emoji.storage),
        Atom::Status { color, text } => {
            let color = color[..1].to_uppercase() + &color[1..];
            let (open, close) = macro_tags("status", &[("colour", &color), ("title", text)], None)?;
            open + &close
        }
        Atom::Date(date) => format!(r#"<time datetime="{date}" />"#),
        Atom::Placeholder(_) | Atom::Hidden => String::new(),
    })
}

/// Nothing for an empty value.
fn attribute(name: &str, value: &str) -> Result<String, Error> {
    if value.is_empty() {
        return Ok(String::new());
    }
    Ok(format!(r#" {name}="{}""#, escape(value)?.replace('"', "&quot;")))
}

fn escape(text: &str) -> Result<Cow<'_, str>, Error> {
    legal(text).map(partial_escape)
}

fn legal(text: &str) -> Result<&str, Error> {
    let is_illegal = |c: &char| {
        (*c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    match text.chars().find(is_illegal) {
        Some(c) => Err(Error::Unsupported(format!(
            "Confluence cannot store the control character U+{:04X}; remove it",
            u32::from(c)
        ))),
        None => Ok(text),
    }
}
