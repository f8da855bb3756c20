//! What holds for all three formats.

use countersign_markup::Format;

use crate::{FORMATS, read, write};

#[track_caller]
fn assert_survives(markdown: &str) {
    for format in FORMATS {
        let stored = write(format, markdown);
        assert_eq!(read(format, &stored), markdown, "through {format:?}: {stored}");
    }
}

#[test]
fn every_construct_comes_back_as_it_was_written() {
    for markdown in [
        "# One\n\n###### Six",
        "**bold**, *italic*, ***both***, ~~gone~~, `code`, <u>under</u>, H<sub>2</sub>O, x<sup>2</sup>",
        "**bold with *italic* inside**",
        "[the runbook](https://example.test/a?b=1&c=2) and <https://example.test/x_y_z>",
        "![chart](https://example.test/chart.png)",
        "- one\n  - two\n    1. three\n    2. four\n- five",
        "1. run\n   ```sh\n   make\n   ```\n2. wait",
        "- [ ] open\n  - [x] nested\n- [x] done",
        "> quoted\n>\n> - twice",
        "> [!NOTE]\n> Read this.\n\n> [!TIP]\n> And this.\n\n> [!IMPORTANT]\n> A\n\n> [!WARNING]\n> B",
        "| Name | Value |\n|-|-|\n| a \\| b | `c \\| d` |\n|  | - one<br>- two |",
        "|  |  |\n|-|-|\n| no | header |",
        "| Step |\n|-|\n| ```sh<br>ls \\| wc<br>``` |",
        "above\n\n---\n\nbelow",
        "first line\nsecond line",
        "Ask @[Ann Lee] :thumbsup:",
    ] {
        assert_survives(markdown);
    }
}

#[test]
fn statuses_and_dates_are_native_where_the_format_has_them() {
    let markdown = "{{status green: Done}} on {{date: 2026-03-01}}";
    assert_eq!(read(Format::Adf, &write(Format::Adf, markdown)), markdown);
    assert_eq!(read(Format::Storage, &write(Format::Storage, markdown)), markdown);
    assert_eq!(read(Format::Wiki, &write(Format::Wiki, markdown)), "[Done] on 2026-03-01");
}

#[test]
fn identifiers_are_never_formatting_and_need_no_escapes() {
    for text in [
        "max_retry_count and _private",
        "a*b*c, 2 * 3 * 4 and x**2 + y**2",
        "__init__.py",
        r"C:\temp, C:\temp\.git\*.log and \\host\share",
        "[WARN] a[0] b[i][j]",
        "[ERROR]: timeout",
        r#"{"a":1} ${HOME} {{ user.name }} {{/if}}"#,
        "List<String>, <xs:element> and a < b && c > d",
        "<script>alert(1)</script>",
        "--dry-run -v -5 C++ ~/bin ~5 to 7~",
        "ann@example.test, @Override and root@[10.0.0.1]",
        "10:15:30, std::x::y, f(x), (i) and :)",
        "a | b, #42, really?! no!way.png!",
        "h1. is not a heading",
    ] {
        assert_survives(text);
        assert_eq!(write(Format::Storage, text).matches('<').count(), 2, "{text}");
    }
}

#[test]
fn only_what_would_be_formatting_is_escaped() {
    for (text, markdown) in [
        ("*not italic* but max_retry [x]", r"\*not italic\* but max_retry [x]"),
        ("# not a heading, #1", r"\# not a heading, #1"),
        ("1. not a list. Really.", r"1\. not a list. Really."),
        ("[a](b) and a_b", r"\[a](b) and a_b"),
        ("@[Ann] wrote", r"@\[Ann] wrote"),
        ("{{toc#12ab}}", r"\{{toc#12ab}}"),
    ] {
        assert_eq!(read(Format::Storage, &format!("<p>{text}</p>")), markdown);
        assert_survives(markdown);
    }
}

#[test]
fn code_passes_byte_for_byte() {
    for code in [
        "# rotate logs",
        "{code}",
        "{noformat}",
        "a]]>b <![CDATA[ &amp;",
        "\n\tx  \n\n  *y* \\\n",
        "@[Ann] {{toc#12ab}}",
    ] {
        assert_survives(&format!("```sh\n{code}\n```"));
    }
    assert_survives("````md\n```\nfenced\n```\n````");
    assert_survives("``a`b``");
    assert_survives(r"`{code}` `}}` `*a* _b_` `C:\` `&amp;` `--all`");
}

#[test]
fn markdown_from_windows_gives_the_same_result() {
    let markdown = "# Title\n\n```\na\nb\n```\n\n- c\n- d\n";
    for format in FORMATS {
        assert_eq!(
            write(format, &format!("\u{feff}{}", markdown.replace('\n', "\r\n"))),
            write(format, markdown)
        );
    }
}

#[test]
fn a_reference_link_is_still_a_link() {
    let stored = write(Format::Storage, "See [it][1].\n\n[1]: https://example.test");
    assert_eq!(stored, r#"<p>See <a href="https://example.test">it</a>.</p>"#);
}
