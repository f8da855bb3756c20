//! SQLite and PostgreSQL, with each query written once.
