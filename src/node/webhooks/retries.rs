//! When a delivery that has failed is tried again.

use std::time::Duration;

const HOUR_S: u64 = 3600;
/// After each failure. The first few outlast a receiver's restart, and all of them a weekend.
const DELAYS_S: [u64; 12] =
    [1, 5, 15, 60, 300, 1800, 2 * HOUR_S, 5 * HOUR_S, 10 * HOUR_S, 14 * HOUR_S, 20 * HOUR_S, 24 * HOUR_S];
const LONGEST_RETRY_AFTER_S: u64 = HOUR_S;

/// None once it is given up. `retry_after_s` is what the receiver asked for.
pub fn delay_after(attempts: i32, retry_after_s: Option<u64>) -> Option<Duration> {
    let usual = DELAYS_S.get(usize::try_from(attempts).ok()?.checked_sub(1)?)?;
    let seconds = retry_after_s.unwrap_or(0).min(LONGEST_RETRY_AFTER_S).max(*usual);
    // Those that failed together do not all come back together.
    Some(Duration::from_secs(seconds).mul_f64(rand::random_range(1.0..1.2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_grow_follow_a_receiver_s_wish_up_to_a_limit_and_end() {
        let cases = [(1, None, 1), (4, None, 60), (1, Some(90), 90), (4, Some(0), 60), (1, Some(u64::MAX), HOUR_S)];
        for (attempts, retry_after_s, least) in cases {
            let delay = delay_after(attempts, retry_after_s).unwrap().as_secs_f64();
            assert!((1.0..=1.2).contains(&(delay / least as f64)), "{attempts} {retry_after_s:?}: {delay}");
        }
        assert!(delay_after(12, None).is_some() && delay_after(13, Some(1)).is_none());
    }
}
