//! A tab's state, its frames and what came of its navigations, from recorded events.

use super::{
    arrival::{Arrival, expects_download},
    frame::{Frame, START_GRACE},
    state::{End, TabState},
};
use crate::{
    cdp::{
        Channel, Connection, Event,
        recording::{LOCAL, Recording, Target},
    },
    contract::TabId,
    page::deadline::Mark,
    redact::Redactor,
};

/// Recordings number their ids, and a tab's own come first.
const TAB_SESSION: &str = "#1";
const MAIN_FRAME: &str = "#2";

struct Replay {
    recording: Recording,
    browser: Channel,
    state: TabState,
    /// When the current step began.
    mark: Mark,
}

impl Replay {
    fn of(name: &str) -> Self {
        let browser = Connection::open(tokio::io::empty(), tokio::io::sink(), Redactor::default());
        Self { recording: Recording::open(name), browser, state: TabState::new(MAIN_FRAME.into()), mark: Mark::now() }
    }

    fn play(&mut self, step: &str) -> &mut Self {
        self.begin(step).finish()
    }

    fn begin(&mut self, step: &str) -> &mut Self {
        self.recording.advance_to(step).into_iter().for_each(|(target, event)| self.apply(&target, event));
        self.mark = Mark::now();
        self
    }

    /// Goes on through the next event of this kind.
    fn until(&mut self, is_last: impl Fn(&Event) -> bool) -> &mut Self {
        loop {
            let (target, event) = self.recording.next_in_step().expect("the step has such an event");
            let is_done = is_last(&event);
            self.apply(&target, event);
            if is_done {
                return self;
            }
        }
    }

    fn finish(&mut self) -> &mut Self {
        while let Some((target, event)) = self.recording.next_in_step() {
            self.apply(&target, event);
        }
        self
    }

    fn apply(&mut self, target: &Target, event: Event) {
        if target.tab == Some(TabId(1)) && target.worker_url.is_none() {
            self.state.apply(&self.browser.to_target(&target.session), event);
        }
    }

    fn arrival(&self) -> Arrival {
        Arrival::of(&self.state, self.mark)
    }

    fn expects_download(&self) -> bool {
        expects_download(&self.state, self.mark)
    }

    /// The path that is shown, and the one that may be loaded again.
    fn paths(&self) -> (&str, &str) {
        (path(self.state.location().url()), path(self.state.location().repeatable_url().unwrap()))
    }

    fn only_child(&self) -> &Frame {
        assert_eq!(self.state.frames().all().count(), 2);
        self.state.frames().all().find(|frame| frame.parent.as_deref() == Some(MAIN_FRAME)).unwrap()
    }

    fn child_is_in_tabs_process(&self) -> bool {
        self.only_child().document.as_ref().unwrap().channel == self.browser.to_target(TAB_SESSION)
    }
}

fn path(url: &str) -> &str {
    url.strip_prefix(LOCAL).unwrap()
}

#[tokio::test]
async fn a_redirect_arrives_at_its_last_url_with_a_new_document() {
    let mut replay = Replay::of("loads");
    let blank = replay.begin("redirect").state.document().unwrap();
    replay.until(|event| matches!(event, Event::ResponseReceived(_)));
    assert!(replay.state.loading().is_some() && replay.state.location().url() == "about:blank");
    replay.until(|event| matches!(event, Event::Committed(_)));
    assert!(replay.state.loading().is_none() && replay.state.document().is_none());

    let arrival = replay.finish().arrival();
    assert_eq!((path(&arrival.url), arrival.status, arrival.failure), ("/page", Some(200), None));
    assert!(arrival.redirected && !arrival.stayed && !replay.expects_download());
    assert_eq!(replay.paths(), ("/page", "/page"));
    assert_ne!(replay.state.document().unwrap().world, blank.world);
}

#[tokio::test]
async fn an_empty_reply_and_a_download_leave_the_page_in_place() {
    let mut replay = Replay::of("loads");
    let page = replay.play("redirect").state.document().unwrap();
    for (step, status, is_download) in [("no content", 204, false), ("download", 200, true)] {
        // A page that is still loading would send nothing after this.
        let arrival = replay.begin(step).until(|event| matches!(event, Event::RequestEnded(_))).arrival();
        assert_eq!((arrival.is_download(), replay.expects_download()), (is_download, is_download), "{step}");
        assert_eq!((arrival.status, arrival.stayed, arrival.failure), (Some(status), true, None), "{step}");
        assert!(replay.state.loading().is_none(), "{step}");
        assert_eq!(replay.finish().paths(), ("/page", "/page"));
        assert_eq!(replay.state.document().unwrap().world, page.world);
    }
    assert!(!replay.begin("not found").expects_download(), "that download was an earlier action's");
}

#[tokio::test]
async fn only_a_load_without_any_reply_is_a_failure() {
    let mut replay = Replay::of("loads");
    let answered = replay.play("not found").arrival();
    assert_eq!((answered.status, answered.stayed, answered.failure), (Some(404), false, None));
    let failed = replay.play("failure").arrival();
    assert_eq!((failed.status, failed.failure.as_deref()), (None, Some("net::ERR_EMPTY_RESPONSE")));
    assert_eq!(replay.paths(), ("/broken", "/broken"), "not the error page's own URL");
    assert!(replay.state.loading().is_none());
}

#[tokio::test]
async fn a_scripts_redirect_shows_as_a_second_request() {
    let mut replay = Replay::of("loads");
    assert!(!replay.play("not found").arrival().was_preceded);
    let arrival = replay.play("script redirect").arrival();
    assert_eq!((path(&arrival.url), arrival.was_preceded, arrival.redirected), ("/landed", true, false));
}

#[tokio::test]
async fn a_page_that_starts_a_download_has_still_arrived() {
    let mut replay = Replay::of("loads");
    let arrival = replay.play("page then download").arrival();
    assert_eq!((path(&arrival.url), arrival.status, arrival.stayed), ("/then-download", Some(200), false));
    assert!(replay.expects_download());
}

#[tokio::test]
async fn scripts_and_style_sheets_count_until_they_end() {
    let mut replay = Replay::of("loads");
    replay.begin("assets");
    let mut most = 0;
    while let Some((target, event)) = replay.recording.next_in_step() {
        replay.apply(&target, event);
        most = most.max(replay.state.loading_assets().count());
    }
    assert_eq!((most, replay.state.loading_assets().count()), (2, 0));
    assert!(replay.state.latest_arrival() >= Some(replay.mark.at));
    assert_eq!(replay.paths().0, "/assets#part");
}

#[tokio::test]
async fn a_new_page_ends_a_crash_but_not_a_close() {
    for (end, remains) in [(End::Crashed, false), (End::Closed, true)] {
        let mut replay = Replay::of("loads");
        replay.state.note_end(end);
        assert_eq!(replay.play("redirect").state.end().is_some(), remains);
    }
}

#[tokio::test]
async fn a_move_within_the_document_changes_only_the_url() {
    let mut replay = Replay::of("moves");
    let form = replay.play("form").state.document().unwrap();
    let arrival = replay.play("push state").arrival();
    assert_eq!((arrival.url.as_str(), arrival.status), ("", Some(200)));
    assert_eq!(replay.paths(), ("/form/2", "/form/2"));
    assert_eq!(replay.state.document().unwrap().world, form.world);
}

#[tokio::test]
async fn the_answer_to_a_post_is_not_repeatable_whatever_it_calls_itself() {
    let mut replay = Replay::of("moves");
    assert_eq!(replay.play("post").paths(), ("/paid", "/form/2"));
    assert_eq!(replay.play("push state after post").paths(), ("/receipt", "/form/2"));
}

#[tokio::test]
async fn a_move_within_the_document_does_not_end_a_load_of_another() {
    let mut replay = Replay::of("moves");
    assert_eq!(replay.play("push state while loading").paths().0, "/waiting");
    assert!(replay.state.loading().is_some());
    assert!(replay.play("stop").state.loading().is_none());
}

#[tokio::test]
async fn a_navigation_that_was_only_asked_for_lapses_and_one_that_started_does_not() {
    let mut replay = Replay::of("moves");
    replay.begin("post").until(|event| matches!(event, Event::NavigationRequested(_)));
    let mut asked = replay.state.frames().main().unwrap().loading.unwrap();
    assert_eq!(asked.lapses_at(), Some(asked.since + START_GRACE));
    replay.until(|event| matches!(event, Event::NavigationStarted(_)));
    let mut started = replay.state.frames().main().unwrap().loading.unwrap();
    asked.since -= START_GRACE;
    started.since -= START_GRACE;
    assert_eq!((asked.is_pending(), started.is_pending()), (false, true));
}

#[tokio::test]
async fn a_popup_is_expected_and_leaves_its_opener_as_it_was() {
    let mut replay = Replay::of("popup");
    let start = replay.mark;
    assert!(!replay.play("open").state.latest_action().requested_popup_since(start));
    replay.play("popup");
    assert!(replay.state.latest_action().requested_popup_since(replay.mark));
    assert!(replay.state.loading().is_none() && replay.paths() == ("/page", "/page"));
}

#[tokio::test]
async fn a_workers_script_is_no_asset_since_the_tab_never_hears_its_end() {
    assert_eq!(Replay::of("workers").play("local").state.loading_assets().count(), 0);
}

#[tokio::test]
async fn a_frame_keeps_its_place_as_it_changes_process() {
    let mut replay = Replay::of("frames");
    assert!(replay.play("same site").child_is_in_tabs_process());
    let earlier = replay.mark.at;

    replay.begin("to another site").until(|event| matches!(event, Event::NavigationStarted(_)));
    assert!(replay.only_child().is_arriving(replay.mark.at));
    assert!(!replay.only_child().is_arriving(Mark::now().at + START_GRACE), "it began before that action");
    // The old process can report the swap after the new one has made its document.
    assert!(!replay.finish().child_is_in_tabs_process());
    assert!(!replay.only_child().is_arriving(earlier) && replay.state.latest_arrival() >= Some(replay.mark.at));

    replay.begin("back again").until(|event| matches!(event, Event::Detached(_)));
    assert!(replay.only_child().document.is_none());
    replay.until(|event| matches!(event, Event::Committed(_)));
    assert!(replay.only_child().is_arriving(replay.mark.at), "it has no document yet");
    assert!(replay.finish().child_is_in_tabs_process());
    assert_eq!(replay.paths(), ("/framed", "/framed"));
}

#[tokio::test]
async fn frames_go_with_their_parent() {
    let mut replay = Replay::of("frames");
    for (step, count) in [("nested across sites", 4), ("removed", 2), ("next page", 1)] {
        let state = &replay.play(step).state;
        assert_eq!((state.frames().all().count(), state.documents().count()), (count, count), "{step}");
    }
}
