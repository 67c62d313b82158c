use super::*;
use crate::cdp::recording::{FOREIGN, LOCAL, Recording};

const TAB: TabId = TabId(1);

struct Replay {
    recording: Recording,
    storage: WebStorage,
}

impl Replay {
    fn through(step: &str) -> Self {
        let mut replay = Self { recording: Recording::open("storage"), storage: WebStorage::default() };
        replay.play(step);
        replay
    }

    /// Follows the events up to the end of a step.
    fn play(&mut self, step: &str) -> &mut Self {
        let before = self.recording.advance_to(step);
        for (target, event) in before.into_iter().chain(std::iter::from_fn(|| self.recording.next_in_step())) {
            target.tab.into_iter().for_each(|tab| self.storage.follow(tab, &event));
        }
        self
    }

    /// Asserts the local site's local and session storage, and that no other origin has any.
    #[track_caller]
    fn holds(&self, local: &[(&str, &str)], session: &[(&str, &str)]) {
        for (area, pairs) in [(None, local), (Some(TAB), session)] {
            let expected = ByOrigin::from_iter((!pairs.is_empty()).then(|| (LOCAL.to_owned(), items(pairs))));
            assert_eq!(self.storage.copy_of(area), expected, "{area:?}");
        }
        let all = self.storage.areas.values().flat_map(BTreeMap::values);
        assert_eq!(self.storage.bytes, all.map(size_of).sum::<usize>());
    }

    /// A reading that begins this long after the local site became unverified.
    fn reading_after(&self, wait: Duration) -> Option<(Unverified, Instant)> {
        let (mark, _) = self.storage.begin_reading(LOCAL).expect("it is unverified");
        Some((mark, mark.since + wait))
    }
}

fn items(pairs: &[(&str, &str)]) -> StorageItems {
    pairs.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect()
}

#[test]
fn the_copy_follows_each_kind_of_change() {
    let mut replay = Replay::through("set");
    replay.holds(&[("theme", "light"), ("user", "ann")], &[("step", "one")]);
    replay.play("update").holds(&[("theme", "dark"), ("user", "ann")], &[("step", "two")]);
    replay.play("remove").holds(&[("theme", "dark")], &[("step", "two")]);
    replay.play("clear session").holds(&[("theme", "dark")], &[]);
    replay.play("clear local").holds(&[], &[("framed", "yes")]);
}

#[test]
fn a_frame_counts_only_if_it_is_first_party() {
    let mut replay = Replay::through("third-party frame");
    replay.holds(&[("theme", "dark")], &[]);
    replay.play("first-party frame").holds(&[("framed", "yes"), ("theme", "dark")], &[("framed", "yes")]);
    assert!(replay.storage.unverified.is_empty(), "no page has ended");
}

#[test]
fn session_storage_is_a_tabs_own_and_ends_with_it() {
    let mut replay = Replay::through("remove");
    assert_eq!(replay.storage.copy_of(Some(TabId(2))), ByOrigin::new());
    replay.storage.close_tab(TAB);
    replay.holds(&[("theme", "dark")], &[]);
    assert_eq!(replay.storage.unverified_origins_left(), [LOCAL]);
}

#[test]
fn an_origin_is_unverified_once_a_page_of_it_has_ended() {
    let mut replay = Replay::through("leave");
    assert_eq!(replay.storage.unverified_tabs(), []);
    assert_eq!(replay.storage.unverified_origins_left(), [LOCAL]);
    replay.play("clear site data");
    assert_eq!(replay.storage.unverified_tabs(), [(TAB, LOCAL.to_owned())]);
    assert_eq!(replay.storage.unverified_origins_left(), [FOREIGN]);
}

#[test]
fn a_reading_verifies_only_if_it_is_of_local_storage_and_after_the_last_writes() {
    let mut replay = Replay::through("leave");
    let (early, late) = (replay.reading_after(LAST_WRITES / 2), replay.reading_after(LAST_WRITES * 2));
    replay.storage.end_reading(early, None, LOCAL, &items(&[("read", "early")]));
    replay.storage.end_reading(late, Some(TAB), LOCAL, &items(&[("step", "last")]));
    replay.holds(&[("read", "early")], &[("step", "last")]);
    assert_eq!(replay.storage.unverified_origins_left(), [LOCAL]);

    replay.storage.end_reading(late, None, LOCAL, &items(&[("read", "late")]));
    replay.holds(&[("read", "late")], &[("step", "last")]);
    assert!(replay.storage.begin_reading(LOCAL).is_none());
}

#[test]
fn clear_site_data_is_not_reported_so_each_visit_calls_for_a_reading() {
    let mut replay = Replay::through("leave");
    let late = replay.reading_after(LAST_WRITES * 2);
    replay.storage.end_reading(late, None, LOCAL, &items(&[("theme", "dark")]));
    replay.play("clear site data").holds(&[("theme", "dark")], &[("framed", "yes")]);
    assert_eq!(replay.storage.unverified_tabs(), [(TAB, LOCAL.to_owned())]);
}

#[test]
fn a_reading_is_dropped_if_a_new_page_or_a_change_overtakes_it() {
    let mut replay = Replay::through("leave");
    for (step, theme) in [("clear site data", "dark"), ("set again", "blue")] {
        let reading = replay.reading_after(LAST_WRITES * 2);
        replay.play(step).storage.end_reading(reading, None, LOCAL, &items(&[("theme", "stale")]));
        replay.holds(&[("framed", "yes"), ("theme", theme)], &[("framed", "yes")]);
        assert_eq!(replay.storage.unverified_tabs(), [(TAB, LOCAL.to_owned())]);
    }
}

#[test]
fn past_the_bound_an_item_is_dropped_and_not_left_at_its_old_value() {
    let mut replay = Replay::through("clear site data");
    // The page will write "blue", which is one byte too long.
    replay.storage.replace(None, LOCAL, &items(&[("theme", "red")]));
    let filler = "x".repeat(MAX_BYTES - replay.storage.bytes - item_size("filler", ""));
    replay.storage.replace(Some(TabId(2)), FOREIGN, &items(&[("filler", &filler)]));
    assert_eq!(replay.storage.bytes, MAX_BYTES);
    replay.play("set again").holds(&[], &[("framed", "yes")]);

    replay.storage.close_tab(TabId(2));
    replay.storage.replace(None, LOCAL, &items(&[("theme", "blue")]));
    replay.holds(&[("theme", "blue")], &[("framed", "yes")]);
}

#[test]
fn only_the_latest_origins_are_kept_for_reading() {
    let mut replay = Replay::through("leave");
    (0..MAX_UNVERIFIED).for_each(|number| replay.storage.show(TAB, &format!("http://site-{number}.test/")));
    let left = replay.storage.unverified_origins_left();
    assert_eq!((left.len(), left.last().unwrap().as_str()), (MAX_UNVERIFIED, FOREIGN));
}
