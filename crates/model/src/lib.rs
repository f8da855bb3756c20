//! Model providers and their streams.
