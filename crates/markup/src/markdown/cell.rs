//! A table cell has one line. To hold blocks, it spells each of their line ends `<br>`.

pub(super) const LINE_END: &str = "<br>";
/// Stands where a merged cell reaches.
pub(super) const COVERED: &str = "{{merged}}";

pub(super) fn escape_pipes(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

pub(super) fn fold(blocks: &str) -> String {
    let mut line =
        blocks.replace("<br\\", "<br\\\\").replace(LINE_END, "<br\\>").replace('\n', LINE_END);
    if !line.contains(LINE_END) {
        line.push_str(LINE_END);
    }
    escape_pipes(&line)
}

pub(super) fn unfold(line: &str) -> String {
    line.replace("\\|", "|").replace(LINE_END, "\n").replace("<br\\", "<br")
}
