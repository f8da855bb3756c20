use std::path::PathBuf;

use sea_orm::{DbErr, RuntimeErr};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The disk that holds the store is full. Free some space on it.")]
    DiskFull,
    #[error("Cannot open the store: {0}. Check --data or --database.")]
    Open(sqlx::Error),
    #[error("The store failed: {0}")]
    Database(DbErr),
    #[error("The store holds a damaged value: {0}")]
    Damaged(String),
    #[error(
        "The store has format {found}, and this version of Countersign knows formats up to {known}. \
         Upgrade Countersign."
    )]
    TooNew { found: i64, known: i64 },
    #[error("Cannot use the encryption key {path}: {cause}.")]
    KeyFile { path: PathBuf, cause: String },
    #[error(
        "The encryption key {0} is missing, and the store was made with one. Restore that file, or \
         name it in COUNTERSIGN_SECRET_KEY_FILE. Nothing was changed."
    )]
    KeyMissing(PathBuf),
    #[error(
        "The encryption key {0} does not open this store: it is another store's, or from before a \
         rotation. Name the right file in COUNTERSIGN_SECRET_KEY_FILE. Nothing was changed."
    )]
    KeyWrong(PathBuf),
    #[error(
        "The encryption key was rotated after this process started. Restart it with the new key file."
    )]
    KeyRotated,
    #[error("A server is using this store. Stop every server, and try again. Nothing was changed.")]
    InUse,
    #[error("The system gave no random numbers: {0}")]
    Random(#[from] getrandom::Error),
    #[error("Another worker has taken over this work.")]
    LeaseLost,
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        if is_disk_full(&error) { Self::DiskFull } else { Self::Database(error) }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<strum::ParseError> for Error {
    fn from(error: strum::ParseError) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn is_disk_full(error: &DbErr) -> bool {
    const SQLITE_FULL: &str = "13";
    const POSTGRES_DISK_FULL: &str = "53100";
    let (DbErr::Conn(RuntimeErr::SqlxError(cause))
    | DbErr::Exec(RuntimeErr::SqlxError(cause))
    | DbErr::Query(RuntimeErr::SqlxError(cause))) = error
    else {
        return false;
    };
    let code = cause.as_database_error().and_then(|cause| cause.code());
    matches!(code.as_deref(), Some(SQLITE_FULL | POSTGRES_DISK_FULL))
}
