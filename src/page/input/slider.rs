//! Sliders, and spin buttons that take no text. They are moved by real keys or the pointer, since many apps take a
//! value only when one of those is let go.

use super::{
    keyboard,
    mouse::{self, Press},
    press,
    verdict::{Kept, not_editable, not_kept},
};
use crate::{
    contract::{Result, quote},
    page::{
        deadline::Mark,
        locate::{Attempt, Resolved},
        script::input::{Approach, ApproachValue, Focus, ReadScale, Scale, TrackOf},
        tab::{Driver, Script, frames, settling},
    },
};

const MAX_PRESSES: u32 = 120;
const MAX_POINTER_MOVES: u32 = 16;
/// Each pair raises and lowers the value. The first takes large steps.
const KEY_PAIRS: [(&str, &str); 3] = [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")];

pub struct Slider<'a> {
    pub driver: Driver<'a>,
    pub resolved: &'a Resolved<'a>,
}

impl Slider<'_> {
    pub async fn set(&self, text: &str) -> Result<Kept> {
        let (target, scale) = (self.resolved.target, self.read(None, Mark::now()).await?);
        let Some(wanted) = number_in(text) else { return self.seek_label(text.trim(), scale).await };
        if scale.min.is_some_and(|min| wanted < min) || scale.max.is_some_and(|max| wanted > max) {
            let [min, max] = [scale.min, scale.max].map(|end| end.map_or("any".into(), |end| end.to_string()));
            return Err(not_editable(target, &format!("it takes a number from {min} to {max}")));
        }
        if !scale.is_at(wanted) {
            self.move_to(wanted).await?;
        }
        match self.read_settled().await? {
            scale if scale.is_at(wanted) => Ok(Kept::exactly(wanted.to_string())),
            Scale { now: Some(now), .. } => {
                Err(not_kept(target, "it would not go there, or not stay", Some(now.to_string())))
            }
            Scale { now: None, .. } => {
                Err(not_editable(target, "it does not tell its value. Drag it, or press keys on it"))
            }
        }
    }

    async fn move_to(&self, wanted: f64) -> Result<()> {
        let (Driver { tab, progress }, Resolved { target, element, deadline, .. }) = (self.driver, self.resolved);
        let effect = progress.effect();
        progress.touch()?;
        match Script(tab).ask_about(element, ApproachValue { value: wanted }, *deadline).await? {
            Approach::OffScale { nearest } => {
                progress.rewind(effect);
                return Err(not_editable(target, &format!("it takes a number on its scale, such as {nearest}")));
            }
            Approach::Ready { key } => drop(self.press(&key, None).await?),
            Approach::Scripted => {}
        }
        if !self.by_keys(wanted).await? && self.by_pointer(wanted).await? {
            self.by_keys(wanted).await?;
        }
        Ok(())
    }

    /// Returns whether it got there.
    async fn by_keys(&self, wanted: f64) -> Result<bool> {
        let mut scale = self.read(None, Mark::now()).await?;
        if scale.is_at(wanted) || !self.focus().await? {
            return Ok(scale.is_at(wanted));
        }
        if let Some((key, _)) = [("Home", scale.min), ("End", scale.max)].iter().find(|(_, end)| *end == Some(wanted)) {
            scale = self.press(key, scale.now).await?;
        }
        let span = scale.max.zip(scale.min).map_or(100.0, |(max, min)| max - min);
        let is_near = scale.now.is_some_and(|now| (wanted - now).abs() < span / 10.0);
        for (raise, lower) in &KEY_PAIRS[usize::from(is_near)..] {
            for _ in 0..MAX_PRESSES {
                if scale.is_at(wanted) {
                    return Ok(true);
                }
                let from = scale.now;
                scale = self.press(if from < Some(wanted) { raise } else { lower }, from).await?;
                if !is_worth_another_step(from, scale.now, wanted) {
                    break;
                }
            }
        }
        Ok(scale.is_at(wanted))
    }

    /// Drags the thumb, and corrects by what the slider then says. Returns whether it could be dragged.
    async fn by_pointer(&self, wanted: f64) -> Result<bool> {
        let (tab, Resolved { element, .. }) = (self.driver.tab, self.resolved);
        let (deadline, press) = (self.driver.progress.element_deadline(), Press::default());
        let mut scale = self.read(None, Mark::now()).await?;
        let Some((min, max)) = scale.min.zip(scale.max).filter(|(min, max)| min < max) else { return Ok(false) };
        if Script(tab).ask_about(element, TrackOf {}, deadline).await?.is_none() {
            return Ok(false);
        }
        let Attempt::Done(mut point) =
            press::down_on(self.driver, &Resolved { deadline, ..self.resolved.clone() }, &press).await?
        else {
            return Ok(false);
        };
        let dragged: Result<()> = async {
            // Only now, because the press may have scrolled.
            let Some((start, end)) = Script(tab).ask_about(element, TrackOf {}, deadline).await? else { return Ok(()) };
            let start = frames::lift(tab, &element.document, start, deadline).await?;
            let end = frames::lift(tab, &element.document, end, deadline).await?;
            let (mut low, mut high, mut part) = (-0.05, 1.05, (wanted - min) / (max - min));
            for _ in 0..MAX_POINTER_MOVES {
                let began = Mark::now();
                point = start.towards(end, part);
                mouse::move_held(self.driver, point, &Press::default(), deadline).await?;
                scale = self.read(scale.now, began).await?;
                let Some(now) = scale.now.filter(|_| !scale.is_at(wanted)) else { break };
                (low, high) = if now < wanted { (part, high) } else { (low, part) };
                let guess = part + (wanted - now) / (max - min);
                part = if low < guess && guess < high { guess } else { (low + high) / 2.0 };
            }
            Ok(())
        }
        .await;
        mouse::up(self.driver, point, &press, 1, deadline).await.and(dragged).map(|()| true)
    }

    /// Steps through a slider whose values have names, and goes back if none has this one.
    async fn seek_label(&self, label: &str, start: Scale) -> Result<Kept> {
        let target = self.resolved.target;
        if start.text.is_empty() || number_in(&start.text).is_some() {
            return Err(not_editable(target, "it takes a number on its scale"));
        }
        self.driver.progress.touch()?;
        self.focus().await?;
        let (origin, mut scale, mut offered) = (start.now, start, Vec::new());
        for key in ["ArrowDown", "ArrowUp"] {
            offered.clear();
            for _ in 0..MAX_PRESSES {
                if scale.text.to_lowercase() == label.to_lowercase() {
                    return match self.read_settled().await?.text {
                        text if text == scale.text => Ok(Kept::exactly(text)),
                        text => Err(not_kept(target, "the page took it back", Some(text))),
                    };
                }
                offered.push(quote(&scale.text));
                let from = scale.now;
                scale = self.press(key, from).await?;
                if scale.now == from {
                    break;
                }
            }
        }
        if let Some(origin) = origin {
            self.by_keys(origin).await?;
        }
        Err(not_editable(target, &format!("it offers {}", offered.join(", "))))
    }

    async fn focus(&self) -> Result<bool> {
        Script(self.driver.tab)
            .ask_about(&self.resolved.element, Focus {}, self.driver.progress.element_deadline())
            .await
    }

    async fn press(&self, key: &str, from: Option<f64>) -> Result<Scale> {
        let began = Mark::now();
        keyboard::press_named(self.driver, key).await?;
        self.read(from, began).await
    }

    async fn read_settled(&self) -> Result<Scale> {
        settling::settle_action(self.driver, self.driver.progress.navigation_deadline()).await?;
        self.read(None, Mark::now()).await
    }

    async fn read(&self, moved_from: Option<f64>, since: Mark) -> Result<Scale> {
        let read = ReadScale { moved_from, since: since.epoch_ms };
        Script(self.driver.tab).ask_about(&self.resolved.element, read, self.driver.progress.element_deadline()).await
    }
}

impl Scale {
    fn is_at(&self, wanted: f64) -> bool {
        self.now.is_some_and(|now| (now - wanted).abs() <= 1e-9 * wanted.abs().max(1.0))
    }
}

/// Whether the step that was just taken brought the value nearer, another would too, and not too many are left.
fn is_worth_another_step(from: Option<f64>, to: Option<f64>, wanted: f64) -> bool {
    // An empty spin button takes its first value at the first press.
    let Some((from, to)) = from.zip(to) else { return to.is_some() };
    let (step, left) = ((to - from).abs(), (wanted - to).abs());
    left < (wanted - from).abs() && left > step / 2.0 && left / step <= f64::from(MAX_PRESSES)
}

/// A number as people write it: `650`, `$1,200`, `40 %`.
fn number_in(text: &str) -> Option<f64> {
    let bare = text.trim_start_matches(|letter: char| !(letter.is_ascii_digit() || "-.".contains(letter)));
    let bare = bare.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let is_grouped = bare.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    bare.replace(',', if is_grouped { "" } else { "." }).parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::number_in;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        for (text, number) in [(" 650 ", 650.0), ("$1,200.50", 1200.5), ("40 %", 40.0), ("-0,5", -0.5), ("3 kg.", 3.0)]
        {
            assert_eq!(number_in(text), Some(number), "{text}");
        }
        assert_eq!(["", "Medium", "1 of 5", "2031-04-17"].map(number_in), [None; 4]);
    }
}
