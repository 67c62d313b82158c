use super::*;
use crate::{
    cdp::recording::{FOREIGN, LOCAL, Recording, Target},
    net::Starter::{Caller, Foreign, LocalPage, Unknown},
};

const TAB: TabId = TabId(1);

struct Replay {
    recording: Recording,
    provenance: Provenance,
    /// The main frame of each tab, in order.
    main_frames: Vec<String>,
    paths: HashMap<String, String>,
    /// The latest starter that was given for each frame.
    frames: HashMap<String, Starter>,
}

impl Replay {
    fn of(name: &str) -> Self {
        let (recording, provenance) = (Recording::open(name), Provenance::new(LocalOrigin::parse(LOCAL).unwrap()));
        Self { recording, provenance, main_frames: Vec::new(), paths: HashMap::new(), frames: HashMap::new() }
    }

    /// Asserts all the requests to the local service that a step is found to make, by path and starter.
    #[track_caller]
    fn expect(&mut self, step: &str, expected: &[(&str, Starter)]) {
        self.skip_to(step);
        self.expect_rest(expected);
    }

    /// The same, for a step during which the service takes the tab to `url` for its caller.
    #[track_caller]
    fn expect_ordered(&mut self, step: &str, url: &str, expected: &[(&str, Starter)]) {
        self.skip_to(step);
        self.provenance.order(TAB, Some((url, Caller)));
        self.expect_rest(expected);
        self.provenance.order(TAB, None);
    }

    fn skip_to(&mut self, step: &str) {
        for (target, event) in self.recording.advance_to(step) {
            self.follow(target, &event);
        }
    }

    #[track_caller]
    fn expect_rest(&mut self, expected: &[(&str, Starter)]) {
        let mut found = Vec::new();
        while let Some((target, event)) = self.recording.next_in_step() {
            found.extend(self.follow(target, &event));
        }
        assert_eq!(Vec::from_iter(found.iter().map(|(path, starter)| (path.as_str(), *starter))), expected);
    }

    fn follow(&mut self, target: Target, event: &Event) -> Vec<(String, Starter)> {
        match event {
            Event::Attached(child) if child.target_info.r#type == "page" => {
                let info = &child.target_info;
                let opener = (1..).zip(&self.main_frames).find(|(_, frame)| info.opener_id.as_ref() == Some(frame));
                let id = TabId(self.main_frames.len() as u64 + 1);
                self.provenance.open_tab(id, &info.target_id, opener.map(|(number, _)| TabId(number)));
                self.main_frames.push(info.target_id.clone());
            }
            Event::RequestStarted(started) => {
                let path = url::Url::parse(&started.request.url).unwrap().path().to_owned();
                self.paths.insert(started.request_id.clone(), path);
            }
            _ => {}
        }
        let mut requests = Vec::new();
        for (subject, starter) in
            self.provenance.follow(&Source { tab: target.tab, worker_url: target.worker_url }, event)
        {
            match subject {
                Subject::Request(id) => requests.push((self.paths[&id].clone(), starter)),
                Subject::Frame(id) => drop(self.frames.insert(id, starter)),
            }
        }
        requests
    }

    fn may_repeat(&self, path: &str) -> bool {
        self.provenance.may_repeat(TAB, &format!("{LOCAL}{path}"))
    }

    /// What stands for the main frame, and for the others.
    fn frame_starters(&self) -> (Starter, Vec<Starter>) {
        let others = self.frames.iter().filter(|(id, _)| **id != self.main_frames[0]);
        (self.frames[&self.main_frames[0]], others.map(|(_, starter)| *starter).collect())
    }
}

#[test]
fn the_caller_starts_what_it_ordered_and_a_local_page_the_rest() {
    let mut replay = Replay::of("local-page");
    replay.expect_ordered("open", &format!("{LOCAL}/f%65tches#part"), &[("/fetches", Caller), ("/data", LocalPage)]);
    assert!(replay.may_repeat("/fetches") && !replay.may_repeat("/linked"));
    replay.expect("link", &[("/linked", LocalPage)]);
    replay.expect("link without referrer", &[("/unreferred", LocalPage)]);
    replay.expect("reload", &[("/unreferred", LocalPage)]);
    replay.expect("back", &[("/linked", LocalPage)]);
    replay.expect("push state", &[]);
    assert!(replay.may_repeat("/pushed"));
    replay.provenance.close_tab(TAB);
    assert!(!replay.may_repeat("/pushed"));
}

#[test]
fn an_order_covers_only_a_get_of_its_url_in_the_main_frame() {
    let mut replay = Replay::of("local-page");
    replay.expect_ordered("open", &format!("{LOCAL}/other"), &[("/fetches", Unknown), ("/data", LocalPage)]);
    assert!(!replay.may_repeat("/fetches"));
    Replay::of("moves").expect_ordered("post", &format!("{LOCAL}/paid"), &[("/paid", LocalPage)]);
    Replay::of("frames").expect_ordered("nested across sites", &format!("{LOCAL}/inner"), &[("/inner", Foreign)]);
}

#[test]
fn a_foreign_frame_is_told_from_its_local_page() {
    let mut replay = Replay::of("local-page");
    replay.expect("foreign frame", &[("/data", Foreign)]);
    assert_eq!(replay.frame_starters(), (LocalPage, vec![Foreign]));
    replay.expect("own fetch", &[("/own", LocalPage)]);
    // The frame could have asked for this one.
    replay.expect("exposed link without referrer", &[("/doubtful", Unknown)]);
    assert_eq!(replay.frame_starters(), (LocalPage, vec![Unknown]));
    assert!(!replay.may_repeat("/doubtful"));
}

#[test]
fn a_redirect_keeps_the_right_to_the_token_only_while_it_stays_local() {
    let mut replay = Replay::of("loads");
    replay.expect_ordered("redirect", &format!("{LOCAL}/redirect?to=/page"), &[("/redirect", Caller)]);
    assert!(replay.may_repeat("/page"));

    let mut replay = Replay::of("local-page");
    replay.expect("by way of another site", &[("/redirect", LocalPage)]);
    assert!(!replay.may_repeat("/returned"));
}

#[test]
fn a_foreign_referrer_stays_foreign_on_a_reload_and_in_history() {
    let mut replay = Replay::of("foreign-page");
    replay.expect_ordered("open", &format!("{FOREIGN}/page"), &[]);
    replay.expect("link", &[("/linked", Foreign)]);
    replay.expect("reload", &[("/linked", Foreign)]);
    replay.expect("next page", &[("/next", LocalPage)]);
    replay.expect("back", &[("/linked", Foreign)]);
    assert!(!replay.may_repeat("/linked"));
}

#[test]
fn a_foreign_page_gains_nothing_by_withholding_its_referrer() {
    let mut replay = Replay::of("foreign-page");
    replay.expect("link without referrer", &[("/unreferred", Unknown)]);
    replay.expect("reload without referrer", &[("/unreferred", Foreign)]);
    replay.expect("page after", &[("/after", LocalPage)]);
    replay.expect("back without referrer", &[("/unreferred", Foreign)]);
    assert!(!replay.may_repeat("/unreferred"));
}

#[test]
fn a_foreign_popup_cannot_pass_for_the_page_that_opened_it() {
    let mut replay = Replay::of("popup");
    replay.expect_ordered("open", &format!("{LOCAL}/page"), &[("/page", Caller)]);
    replay.expect("steer the opener", &[("/steered", Unknown)]);
}

#[test]
fn a_worker_counts_as_the_origin_of_its_script() {
    let mut replay = Replay::of("workers");
    let local = [("/starts-worker", Caller), ("/worker.js", LocalPage), ("/from-worker", LocalPage)];
    replay.expect_ordered("local", &format!("{LOCAL}/starts-worker"), &local);
    replay.expect("foreign", &[("/from-worker", Foreign)]);
}

#[test]
fn a_service_worker_does_not_lend_its_origin_to_a_navigation_that_it_passes_on() {
    let mut replay = Replay::of("workers");
    replay.expect("relayed for a local page", &[("/wanted", LocalPage); 2]);
    replay.expect("relayed for a foreign page", &[("/unwanted", Foreign); 2]);
}

#[test]
fn a_preload_waits_for_the_origin_of_its_own_document() {
    let mut replay = Replay::of("preloads");
    replay.expect_ordered("local", &format!("{LOCAL}/preloads"), &[("/preloads", Caller), ("/early.css", LocalPage)]);
    replay.expect("foreign", &[("/early.css", Foreign)]);
}
