//! The HTTP API, sign-in and the embedded web app.
