/// Runs work that would hold up other tasks on a thread of its own.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    // The gate knows what a crash means for a read and for a write, so it is passed on.
    let finished = tokio::task::spawn_blocking(work).await;
    finished.unwrap_or_else(|crash| std::panic::resume_unwind(Box::new(crash)))
}
