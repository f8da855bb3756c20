//! A server's results, as text.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};

pub(super) fn of_result(result: CallToolResult) -> String {
    let has_text = result.content.iter().any(|block| matches!(block, ContentBlock::Text(_)));
    // A server that gives both repeats the structure in its text.
    let structure = result.structured_content.filter(|_| !has_text).map(|json| json.to_string());
    joined(result.content.into_iter().map(of_block).chain(structure))
}

pub(super) fn of_resources(contents: Vec<ResourceContents>) -> String {
    joined(contents.into_iter().map(of_resource))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let text = parts.collect::<Vec<_>>().join("\n");
    if text.is_empty() { "(empty)".into() } else { text }
}

fn of_block(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(content) => content.text,
        ContentBlock::Resource(embedded) => of_resource(embedded.resource),
        ContentBlock::ResourceLink(link) => format!("[Resource {}: {}]", link.name, link.uri),
        ContentBlock::Image(image) => left_out(&image.mime_type),
        ContentBlock::Audio(audio) => left_out(&audio.mime_type),
        _ => left_out("content"),
    }
}

fn of_resource(contents: ResourceContents) -> String {
    match contents {
        ResourceContents::TextResourceContents { text, .. } => text,
        ResourceContents::BlobResourceContents { mime_type: Some(kind), .. } => left_out(&kind),
        _ => left_out("content"),
    }
}

fn left_out(media_type: &str) -> String {
    format!("[Binary {media_type} is left out.]")
}
