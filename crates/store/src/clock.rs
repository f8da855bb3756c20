use std::sync::Arc;

use chrono::{DateTime, SubsecRound, Utc};

pub type Time = DateTime<Utc>;

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Time + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Time + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(Utc::now)
    }

    /// In whole microseconds, which both databases keep exactly.
    pub fn now(&self) -> Time {
        (self.0)().trunc_subsecs(6)
    }
}
