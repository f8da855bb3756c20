use countersign_markup::{Error, Format, People, read, write};

use crate::FORMATS;

#[test]
fn a_huge_text_is_refused() {
    let huge = "a".repeat((8 << 20) + 1);
    for format in FORMATS {
        assert_eq!(read(format, &huge), Err(Error::TooLarge));
        assert_eq!(write(format, &huge, &People::default()), Err(Error::TooLarge));
    }
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let depth = 20_000;
    assert_eq!(read(Format::Storage, &"<div>".repeat(depth)), Err(Error::TooDeep));
    assert_eq!(read(Format::Wiki, &format!("{} a", "*".repeat(depth))), Err(Error::TooDeep));
    assert_eq!(read(Format::Wiki, &"{panel:a}".repeat(depth)), Err(Error::TooDeep));
    assert!(matches!(
        read(Format::Adf, &r#"{"content":["#.repeat(depth)),
        Err(Error::Malformed { .. })
    ));
    for markdown in
        ["> ".repeat(depth), "- ".repeat(depth) + "a", "*a ".repeat(depth) + &"a* ".repeat(depth)]
    {
        assert_eq!(write(Format::Storage, &markdown, &People::default()), Err(Error::TooDeep));
    }
}

#[test]
fn the_deepest_text_that_is_written_can_be_read() {
    let markdown =
        (0..30).map(|level| format!("{}- a", "  ".repeat(level))).collect::<Vec<_>>().join("\n");
    for format in FORMATS {
        assert_eq!(
            read(format, &write(format, &markdown, &People::default()).unwrap()).unwrap(),
            markdown
        );
    }
}
