use std::time::{Duration, Instant};

pub(crate) type Figures = Vec<(String, f64)>;

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Does some work, and adds the milliseconds that it took to `times`.
pub(crate) async fn timed<T>(times: &mut Vec<f64>, work: impl Future<Output = T>) -> T {
    let started = Instant::now();
    let result = work.await;
    times.push(milliseconds(started.elapsed()));
    result
}
