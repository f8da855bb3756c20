//! Spells out the characters that would steer a terminal or mislead a reader.

use icu_properties::CodePointSetData;
use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint};

/// Blank, though Unicode counts it neither as white space nor as ignorable.
const BRAILLE_BLANK: char = '\u{2800}';

fn steers(character: char) -> bool {
    character.is_control() || CodePointSetData::new::<BidiControl>().contains(character)
}

fn is_hidden(character: char) -> bool {
    steers(character)
        || (character.is_whitespace() && character != ' ')
        || character == BRAILLE_BLANK
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

fn code_point(character: char) -> String {
    format!("<U+{:04X}>", u32::from(character))
}

/// What a card shows in place of a character that cannot be seen.
pub(super) fn stand_in(character: char) -> Option<String> {
    match character {
        '\n' => Some("↵".to_owned()),
        '\r' => Some("␍".to_owned()),
        '\t' => Some("⇥   ".to_owned()),
        _ => is_hidden(character).then(|| code_point(character)),
    }
}

/// Running text keeps its line ends, tabs and the joiners that scripts and emoji need.
pub(super) fn prose(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\r' => {}
            '\n' | '\t' => shown.push(character),
            _ if steers(character) => shown.push_str(&code_point(character)),
            _ => shown.push(character),
        }
    }
    shown
}

/// The same JSON value. A serialiser escapes only the ASCII controls.
pub(super) fn json(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character != '\n' && steers(character) {
            shown.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}
