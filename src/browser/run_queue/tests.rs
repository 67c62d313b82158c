use super::*;

type Started = oneshot::Receiver<Running>;

/// One core, so that two calls run and each further one is taken to wait 100 ms.
fn queue() -> (Arc<RunQueue>, Instant) {
    (RunQueue::new(1, Duration::from_millis(1_500)), Instant::now())
}

fn join_all(queue: &Arc<RunQueue>, tenant: &str, urgency: Urgency, now: Instant) -> Vec<Started> {
    std::iter::from_fn(|| queue.join(tenant, urgency, now).ok()).collect()
}

fn join(queue: &Arc<RunQueue>, tenant: &str, count: usize, now: Instant) -> Vec<Started> {
    (0..count).map(|_| queue.join(tenant, Urgency::Call, now).unwrap()).collect()
}

#[test]
fn a_burst_waits_longer_than_a_steady_flood_and_opens_are_refused_before_calls() {
    let (burst, now) = queue();
    assert_eq!(join_all(&burst, "one", Urgency::Open, now).len(), 2 + 75);

    let (steady, now) = queue();
    let (_first, later) = (join(&steady, "one", 3, now), now + Duration::from_millis(500));
    let opens = join_all(&steady, "one", Urgency::Open, later);
    let calls = join_all(&steady, "one", Urgency::Call, later);
    assert_eq!((opens.len(), calls.len()), (4, 5));
    let refusal = steady.join("one", Urgency::Call, later).err().unwrap();
    assert_eq!((refusal.code, refusal.more.retry_after_s), (Code::AtCapacity, Some(1)));
    assert!(steady.is_overloaded() && steady.join("one", Urgency::Person, later).is_ok());
}

#[test]
fn a_light_tenant_passes_a_flooding_one() {
    let (queue, now) = queue();
    let mut flood = join_all(&queue, "flood", Urgency::Call, now);
    let mut light = join(&queue, "light", 2, now);
    let first = light[0].try_recv().unwrap();
    assert!(light[1].try_recv().is_err());
    drop(first);
    assert!(light[1].try_recv().is_ok() && flood[2].try_recv().is_err());
}

#[test]
fn the_limit_grows_while_cores_are_idle_and_shrinks_while_threads_wait() {
    let (queue, now) = queue();
    let mut calls = join(&queue, "one", 12, now);
    queue.note_idle_cores(0.1);
    assert_eq!(queue.counts(), (2, 10));
    queue.note_idle_cores(1.0);
    assert_eq!(queue.counts(), (6, 6));
    queue.note_runnable_threads(0);
    assert_eq!(queue.counts(), (7, 5));
    queue.note_runnable_threads(9);
    calls.drain(..3);
    assert_eq!(queue.counts(), (5, 4));
    // Those that give up, or are started and never look, hold no place.
    drop(calls);
    queue.note_idle_cores(0.0);
    assert_eq!(queue.counts(), (0, 0));
}
