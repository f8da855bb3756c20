use std::collections::HashMap;

use countersign_redact::RestoreError::{self, Ambiguous, Damaged, Exposed, Unknown};
use serde_json::json;

use crate::{PLANTED, placeholder, redactor};

const FILE: &str = "host=db\npassword=hunter2\n";

/// Restores an edit of `FILE`, in which `#` is its placeholder.
fn restore(edited: &str) -> Result<String, RestoreError> {
    redactor().restore(&edited.replace('#', &placeholder("hunter2")), FILE)
}

#[test]
fn an_edit_keeps_the_secret() {
    let restored = restore("db_password = \"#\"\nhost=new\n");
    assert_eq!(restored.unwrap(), "db_password = \"hunter2\"\nhost=new\n");
}

#[test]
fn a_secret_can_be_replaced_or_removed() {
    for edited in ["host=db\npassword=n3w\n", "host=db\n[secrets]\n"] {
        assert_eq!(restore(edited).unwrap(), edited);
    }
}

#[test]
fn a_placeholder_from_elsewhere_is_refused_even_for_a_configured_secret() {
    let foreign = placeholder(PLANTED);
    assert_eq!(restore(&format!("password={foreign}")), Err(Unknown(foreign)));
}

#[test]
fn a_placeholder_that_the_original_spells_out_stays_text() {
    let original = "like [secret:123456789] or [secret:N]\npassword=hunter2";
    let edited = format!("Looks {}", redactor().redact(original));
    assert_eq!(redactor().restore(&edited, original).unwrap(), format!("Looks {original}"));
}

#[test]
fn a_damaged_placeholder_is_never_written() {
    let whole = placeholder("hunter2");
    let cut_short = (4..whole.len()).map(|end| whole[..end].to_owned());
    let others = [&whole[1..], &whole[8..17], "[secret:1]", "[secret:…]", "[REDACTED]"];
    let respelled = [whole.to_uppercase(), whole.replace(':', ": "), whole.replace(']', "\\]")];
    for damaged in cut_short.chain(others.map(String::from)).chain(respelled) {
        let result = restore(&format!("host=db\npassword={damaged}\n"));
        assert!(matches!(result, Err(Damaged(_))), "{damaged}: {result:?}");
    }
}

#[test]
fn an_edit_that_would_reveal_a_secret_is_refused() {
    for edited in ["host=#\n", "password=#\nnote: #\n", "password=get(#)", "password=${#}"] {
        assert_eq!(restore(edited), Err(Exposed(placeholder("hunter2"))), "{edited}");
    }
}

#[test]
fn an_edit_that_would_reveal_part_of_a_secret_is_refused() {
    let hidden = placeholder("tw0 words");
    let result = redactor().restore(&format!("password: {hidden}"), "password: 'tw0 words'");
    assert_eq!(result, Err(Exposed(hidden)));
}

#[test]
fn two_secrets_with_one_number_are_refused() {
    let (redactor, mut seen) = (redactor(), HashMap::new());
    let mut candidates = (0..).map(|index| format!("pw{index}"));
    let collision = candidates.find_map(|secret| {
        let number = String::from(redactor.redact_named("password", &secret));
        Some((seen.insert(number, secret.clone())?, secret))
    });
    let (first, second) = collision.unwrap();
    let original = format!("password={first}\ntoken={second}\n");
    let shown = redactor.redact(&original);
    assert_eq!(redactor.restore(&shown, &original).unwrap(), original);
    let edited = format!("{shown}port=1\n");
    assert_eq!(redactor.restore(&edited, &original), Err(Ambiguous(placeholder(&first))));
}

#[test]
fn a_cell_is_restored_only_from_its_own_value() {
    let hidden = placeholder("hunter2");
    let restore = |original| redactor().restore_named("api_key", &format!("{hidden}-2"), original);
    assert_eq!(restore("hunter2").unwrap(), "hunter2-2");
    assert_eq!(restore("other"), Err(Unknown(hidden.clone())));
}

#[test]
fn json_edits_follow_the_same_rules() {
    let original = json!({"password": "hunter2", "passcode": 123456, "port": 1});
    let (hidden, pin) = (placeholder("hunter2"), placeholder("123456"));
    let restore = |edited| redactor().restore_json(&edited, &original);
    assert_eq!(
        restore(json!({"db": {"password": hidden}, "passcode": pin, "port": 2})).unwrap(),
        json!({"db": {"password": "hunter2"}, "passcode": 123456, "port": 2})
    );
    assert_eq!(restore(json!({"note": hidden})), Err(Exposed(hidden.clone())));
    assert_eq!(restore(json!({ &hidden: 1 })), Err(Exposed(hidden.clone())));
    assert_eq!(restore(json!({"password": "[secret"})), Err(Damaged("[secret".into())));
}
