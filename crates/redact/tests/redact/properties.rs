use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::formats::{MARKED, marked_keys, unmarked};
use crate::left_alone::{CODE, IDENTIFIERS, PROSE};
use crate::{PLANTED, placeholder, redactor};

/// Examples, their fragments and stray syntax, run together.
fn texts() -> impl Strategy<Value = String> {
    let mut examples: Vec<String> = MARKED.iter().map(|marked| unmarked(marked)).collect();
    examples.extend(marked_keys().iter().map(|marked| unmarked(marked)));
    examples.extend([CODE, IDENTIFIERS, PROSE].into_iter().flat_map(str::lines).map(String::from));
    examples.extend([PLANTED.to_owned(), placeholder("hunter2"), "[secret:".to_owned()]);
    let fragment = (select(examples.clone()), any::<[Index; 2]>()).prop_map(|(text, cuts)| {
        let [a, b] = cuts.map(|cut| text.floor_char_boundary(cut.index(text.len() + 1)));
        text[a.min(b)..a.max(b)].to_owned()
    });
    let syntax = select("\n \r\n \" ' \\ = : é ; [ ] password=".split(' ').collect::<Vec<_>>());
    let piece = prop_oneof![
        select(examples),
        fragment,
        syntax.prop_map(String::from),
        select(&["\n", " "][..]).prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn redacting_twice_changes_nothing(text in texts()) {
        let redactor = redactor();
        let once = redactor.redact(&text);
        prop_assert_eq!(redactor.redact(&once), once);
        let named = redactor.redact_named("password", &text);
        prop_assert_eq!(redactor.redact_named("password", &named), named);
    }

    #[test]
    fn lines_keep_their_numbers_and_any_window_agrees(text in texts(), cuts: [Index; 2]) {
        let redactor = redactor();
        let redacted = redactor.redact(&text);
        let lines: Vec<&str> = redacted.split('\n').collect();
        prop_assert_eq!(lines.len(), text.split('\n').count());
        let [a, b] = cuts.map(|cut| cut.index(lines.len()));
        let window = lines[a.min(b)..=a.max(b)].join("\n");
        prop_assert_eq!(&*redactor.redact(&window), window.as_str());
    }

    #[test]
    fn an_unedited_text_is_restored_exactly(text in texts()) {
        let redactor = redactor();
        prop_assert_eq!(&redactor.restore(&redactor.redact(&text), &text)?, &text);
        let named = redactor.redact_named("token", &text);
        prop_assert_eq!(&redactor.restore_named("token", &named, &text)?, &text);
        let value = json!({"token": text, "list": [{ &text: text }]});
        prop_assert_eq!(redactor.restore_json(&redactor.redact_json(&value), &value)?, value);
    }

    #[test]
    fn an_edit_elsewhere_keeps_every_secret(text in texts()) {
        // A text that spells out one of its own placeholders is ambiguous.
        let text = text.replace(&placeholder("hunter2"), "");
        let redactor = redactor();
        let edited = format!("# Reviewed.\n{}", redactor.redact(&text));
        prop_assert_eq!(redactor.restore(&edited, &text)?, format!("# Reviewed.\n{text}"));
    }

    #[test]
    fn no_part_of_a_planted_secret_survives_a_cut(around in [texts(), texts()], cut: Index) {
        let [before, after] = around.map(|text| text.replace("pl4", ""));
        let redacted = redactor().redact(&format!("{before}{PLANTED}{after}"));
        let bytes = cut.index(redacted.len() + 1);
        let shown = redacted.cut(bytes, "");
        prop_assert!(shown.len() <= bytes && !shown.contains("pl4"));
    }
}
