//! Measures the processor time that the service could have used, and that nobody did. Only Linux tells.

use std::{fs, time::Instant};

use super::{
    cgroup::{Cgroups, CpuQuota},
    cores::usable_cores,
};

const TICKS_A_SECOND: f64 = 100.0;

pub struct IdleReading {
    at: Instant,
    /// Of the usable cores together, since the machine started.
    idle_seconds: f64,
    quota: Option<CpuQuota>,
}

impl IdleReading {
    /// Blocks.
    pub fn take() -> Option<Self> {
        let idle_seconds = idle_ticks(&fs::read_to_string("/proc/stat").ok()?, usable_cores()) as f64 / TICKS_A_SECOND;
        Some(Self { at: Instant::now(), idle_seconds, quota: Cgroups::own().cpu_quota() })
    }

    pub fn idle_cores_since(&self, earlier: &Self) -> f64 {
        let seconds = (self.at - earlier.at).as_secs_f64();
        let idle = (self.idle_seconds - earlier.idle_seconds) / seconds;
        match self.quota.as_ref().zip(earlier.quota.as_ref()) {
            Some((now, then)) => idle.min(now.cores - (now.used_seconds - then.used_seconds) / seconds),
            None => idle,
        }
    }
}

fn idle_ticks(statistics: &str, is_usable: impl Fn(usize) -> bool) -> u64 {
    let of_core = |line: &str| {
        let (number, times) = line.strip_prefix("cpu")?.split_once(' ')?;
        // The fourth time is idle, and the fifth is idle while a disk works.
        let idle = times.split(' ').skip(3).take(2).filter_map(|ticks| ticks.parse::<u64>().ok());
        is_usable(number.parse().ok()?).then(|| idle.sum::<u64>())
    };
    statistics.lines().filter_map(of_core).sum()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_usable_cores_count_and_only_as_far_as_the_quota_goes() {
        assert_eq!(idle_ticks("cpu  2 0 2 900 9 0\ncpu0 1 0 1 500 4 0\ncpu1 1 0 1 400 5 0\nctxt 7", |it| it == 1), 405);
        let start = Instant::now();
        let reading = |seconds, idle_seconds, used: Option<f64>| IdleReading {
            at: start + Duration::from_secs(seconds),
            idle_seconds,
            quota: used.map(|used_seconds| CpuQuota { cores: 2.0, used_seconds }),
        };
        assert_eq!(reading(2, 60.0, None).idle_cores_since(&reading(0, 0.0, None)), 30.0);
        assert_eq!(reading(2, 60.0, Some(3.0)).idle_cores_since(&reading(0, 0.0, Some(0.0))), 0.5);
    }
}
