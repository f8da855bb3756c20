//! Passwords are kept as Argon2id hashes.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use countersign_redact::Secret;
use icu_normalizer::ComposingNormalizerBorrowed;
use tokio::sync::Semaphore;

use crate::{Error, Result};

const MIN_CHARS: usize = 12;
const MAX_CHARS: usize = 1_000;

/// Each hash takes a core and 19 MiB, so a crowd at the door waits its turn.
static HASHERS: Semaphore = Semaphore::const_new(4);

pub(crate) async fn hash(password: &Secret) -> Result<Secret> {
    if !(MIN_CHARS..=MAX_CHARS).contains(&password.expose().chars().count()) {
        return Err(Error::Invalid(format!(
            "A password must be {MIN_CHARS} to {MAX_CHARS} characters long. A few words make a good one."
        )));
    }
    let hashed = with_hasher(password, |argon2, bytes| argon2.hash_password(bytes)).await?;
    Ok(Secret::new(hashed.map_err(failed)?.to_string()))
}

/// It takes as long without a hash as with one, so the time does not tell who has an account.
pub(crate) async fn matches(password: &Secret, hash: Option<Secret>) -> Result<bool> {
    if password.expose().chars().count() > MAX_CHARS {
        return Ok(false);
    }
    let check = move |argon2: &Argon2, bytes: &[u8]| match hash {
        Some(hash) => argon2.verify_password(bytes, hash.expose()).is_ok(),
        None => {
            let _ = std::hint::black_box(argon2.hash_password(bytes));
            false
        }
    };
    with_hasher(password, check).await
}

async fn with_hasher<T: Send + 'static>(
    password: &Secret,
    work: impl FnOnce(&Argon2, &[u8]) -> T + Send + 'static,
) -> Result<T> {
    // Keyboards differ in how they compose the same accented letter.
    let password =
        ComposingNormalizerBorrowed::new_nfkc().normalize(password.expose()).into_owned();
    let turn = HASHERS.acquire().await.map_err(failed)?;
    let hashing = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work(&Argon2::default(), password.as_bytes())
    });
    hashing.await.map_err(failed)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Conflict(format!("The password could not be hashed: {cause}. Try again."))
}
