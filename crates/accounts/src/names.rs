//! The names of people, workspaces and tokens.

use countersign_store::Store;
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, JoinControl};

use crate::{Error, Result};

const MAX_CHARS: usize = 80;

/// Such a character could make one name pass for another. Joiners are part of some scripts.
fn is_invisible(character: char) -> bool {
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character);
    let joiner = CodePointSetData::new::<JoinControl>().contains(character);
    character.is_control() || (ignorable && !joiner)
}

/// The nearest valid name, which may be empty.
pub(crate) fn tidied(name: &str) -> String {
    let visible: String = name.chars().filter(|&it| !is_invisible(it)).take(MAX_CHARS).collect();
    visible.trim().to_owned()
}

/// The name without the space around it.
pub(crate) fn checked(name: &str) -> Result<&str> {
    let name = name.trim();
    let fault = if name.is_empty() {
        "The name is empty. Give one.".to_owned()
    } else if name.chars().count() > MAX_CHARS {
        format!("A name may be up to {MAX_CHARS} characters long. Give a shorter one.")
    } else if name.chars().any(is_invisible) {
        "The name holds a line break or an invisible character. Type it again.".to_owned()
    } else {
        return Ok(name);
    };
    Err(Error::Invalid(fault))
}

/// Call it in an audited transaction, so that the name stays free.
pub(crate) async fn for_new_user<'a>(store: &Store, name: &'a str) -> Result<&'a str> {
    let name = checked(name)?;
    match store.user_named(name).await? {
        Some(_) => Err(Error::Conflict(format!(
            "There is already a user named {name}. Choose another name."
        ))),
        None => Ok(name),
    }
}
