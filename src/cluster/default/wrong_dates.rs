//! Whether a group belongs to an event on other days, because its own dates are wrong or missing.

use super::{
    Evidence, Ground, Judge, Verdict,
    judge::are_rivals,
    weights::{Pair, looks_like_an_edit_date},
};
use crate::{
    cluster::clues::{Doubt, Profile},
    collection::{DAY, HOUR, Seconds, Span, YEAR, calendar, wall_seconds},
};

pub const FURTHEST_STRAY: Seconds = 100 * DAY;
pub const LATE: Seconds = 21 * DAY;
const ONE_UPLOAD: Seconds = 3 * DAY;
/// Most photos are uploaded within this time.
const PROMPTLY: Seconds = 60 * DAY;

/// That `anchor` has the right dates and `stray` does not.
#[derive(Clone, Copy)]
pub struct Suspicion<'a> {
    pub judge: &'a Judge<'a>,
    pub anchor: &'a Profile,
    pub stray: &'a Profile,
    pub undecided: &'a Verdict,
}

impl Suspicion<'_> {
    /// That of the first explanation that fits.
    pub fn verdict(&self) -> Verdict {
        let Self { anchor, stray, .. } = *self;
        let anchor_year = self.right_span().map(year_of);
        let names_another_year = stray.stated_year.is_some_and(|year| {
            anchor.stated_year.or(anchor_year).is_some_and(|own| own != year) && anchor_year != Some(year)
        });
        if names_another_year || (anchor.doubt.is_some() && stray.doubt.is_none()) {
            return *self.undecided;
        }
        let by_dates = || {
            let (span, own_span) = self.right_span().zip(stray.span).filter(|_| !self.is_uploaded_too_early())?;
            self.years_off(span)
                .or_else(|| self.uploaded_late(span, own_span))
                .or_else(|| self.edited_later(span, own_span))
        };
        self.plainly_wrong(anchor_year).or_else(by_dates).unwrap_or(*self.undecided)
    }

    fn right_span(&self) -> Option<Span> {
        self.anchor.span.filter(|_| self.anchor.doubt.is_none())
    }

    /// From the anchor's days to the stray's uploads.
    fn wait(&self) -> Option<Seconds> {
        Some(self.right_span()?.gap(self.stray.uploads?))
    }

    fn is_uploaded_too_early(&self) -> bool {
        self.right_span().zip(self.stray.uploads).is_some_and(|(span, uploads)| uploads.end < span.start - DAY)
    }

    fn is_in_one_upload(&self) -> bool {
        let evidence = &self.undecided.evidence;
        evidence.same_owner && evidence.upload_gap.is_some_and(|gap| gap <= ONE_UPLOAD)
    }

    fn wrong(&self, doubt: Doubt) -> Verdict {
        self.undecided.on(Ground::WrongDate(doubt))
    }

    /// Its dates are doubted already, or its words name the anchor's year and not its own.
    fn plainly_wrong(&self, anchor_year: Option<i16>) -> Option<Verdict> {
        let (Self { anchor, stray, .. }, evidence) = (*self, &self.undecided.evidence);
        let (is_too_early, in_one_upload) = (self.is_uploaded_too_early(), self.is_in_one_upload());
        // Photos can come some months before their event, as press photos do, but only from its own photographer.
        let is_preview = evidence.same_owner && self.wait().is_some_and(|wait| wait < YEAR / 2);
        let names_anchors_year =
            stray.stated_year.is_some() && stray.stated_year == anchor_year && (is_preview || !is_too_early);
        let is_in_another_year = names_anchors_year && stray.span.map(year_of) != anchor_year;
        let doubt = stray.doubt.or(is_in_another_year.then_some(Doubt::WrongYear))?;
        let short_wait = self.wait().filter(|&wait| !is_too_early && wait <= PROMPTLY);
        let is_unique = evidence.shared_weeks < 2.5;
        let is_plausible = in_one_upload || short_wait.is_some() || names_anchors_year || (is_unique && !is_too_early);
        let bonus = if in_one_upload { 1.0 } else { 0.0 } + short_wait.map_or(0.0, promptness);
        let alike = if evidence.same_owner && names_anchors_year {
            evidence.alike.max(evidence.cosine.powi(2))
        } else {
            evidence.alike
        };
        let by_words = 6.0 * alike.sqrt() + 2.0 * evidence.best_shared() - 4.8 + bonus - distance_cost(evidence);
        // A wrong clock still runs, so it still tells which photos were taken together.
        let is_one_clock = anchor.doubt == stray.doubt
            && evidence.same_owner
            && evidence.gap.is_some_and(|gap| gap < 6 * HOUR)
            && evidence.upload_gap.is_none_or(|gap| gap <= ONE_UPLOAD);
        let by_clock = if is_one_clock { 1.5 - 4.0 * evidence.unlike } else { f32::NEG_INFINITY };
        let log_odds = if is_plausible { by_words.max(by_clock) } else { by_clock };
        (stray.doubt.is_some() || log_odds > 0.0).then(|| Verdict { log_odds, ..self.wrong(doubt) })
    }

    /// The camera had the right day of another year.
    fn years_off(&self, span: Span) -> Option<Verdict> {
        let evidence = &self.undecided.evidence;
        let shifted = (evidence.alike > 0.1).then(|| span_a_year_on(self.stray))??;
        let gap = Some(shifted.gap(span)).filter(|&gap| gap <= DAY)?;
        let stray = Profile { span: Some(shifted), ..self.stray.clone() };
        let pair = if evidence.same_owner { Pair::OneUser } else { Pair::SeveralUsers };
        Some(Verdict {
            learned: None,
            ..self.judge.learned(pair, self.anchor, &stray, gap, self.wrong(Doubt::WrongYear))
        })
    }

    /// Uploaded long after its own date, but just after an event of the same name.
    fn uploaded_late(&self, span: Span, own_span: Span) -> Option<Verdict> {
        let (stray, evidence) = (self.stray, &self.undecided.evidence);
        let waited = stray
            .uploads
            .is_some_and(|uploads| uploads.start - own_span.end > LATE && span.gap(uploads) <= PROMPTLY / 2);
        let fits = waited
            && stray.users.len() <= 1
            && own_span.end < span.start
            && stray.stated_year != Some(year_of(own_span))
            && evidence.shared_name > 0.3;
        let least_alike = if self.is_in_one_upload() || evidence.shared_weeks < 2.5 { 0.55 } else { 0.7 };
        let log_odds = fits.then(|| 10.0 * (evidence.alike - least_alike) - distance_cost(evidence))?;
        (log_odds > 0.0).then(|| Verdict { log_odds, ..self.wrong(Doubt::OutsideEvent) })
    }

    /// Its dates are those of editing.
    fn edited_later(&self, span: Span, own_span: Span) -> Option<Verdict> {
        let (Self { anchor, stray, .. }, evidence) = (*self, &self.undecided.evidence);
        // Editing comes after the event, and several users are not all wrong alike.
        let follows = own_span.start > span.start
            && (evidence.same_owner || (anchor.photos >= 10 && looks_like_an_edit_date(stray)));
        let is_lesser = stray.users.len() <= 1 && (follows || anchor.users.len() > 2);
        // Otherwise it is as likely a second occasion, such as one band's return to one hall.
        let is_one_set =
            evidence.same_owner && evidence.cosine > 0.7 && evidence.upload_gap.is_none_or(|gap| gap <= ONE_UPLOAD);
        let is_odd = is_one_set || 4 * stray.photos <= anchor.photos || looks_like_an_edit_date(stray);
        let gap = span.gap(own_span);
        let fits = gap <= FURTHEST_STRAY
            && is_lesser
            && is_odd
            && evidence.best_shared() > 0.15
            && !are_rivals(anchor, stray, 0.3 * evidence.best_shared());
        fits.then(|| self.judge.learned(Pair::Stray, anchor, stray, gap, self.wrong(Doubt::OutsideEvent)))
    }
}

fn year_of(span: Span) -> i16 {
    calendar(span.start).year()
}

fn distance_cost(evidence: &Evidence) -> f32 {
    evidence.distance.map_or(0.0, |distance| 0.5 * libm::logf(1.0 + distance.0 as f32))
}

/// From 1 for an upload at once, falling over the next weeks.
fn promptness(wait: Seconds) -> f32 {
    1.0 / (1.0 + wait as f32 / (7 * DAY) as f32)
}

/// When it was taken if the camera's year is wrong, which shows as an upload just after an anniversary.
pub fn span_a_year_on(profile: &Profile) -> Option<Span> {
    let (span, uploads) =
        profile.span.zip(profile.uploads).filter(|_| profile.doubt.is_none() && profile.users.len() <= 1)?;
    let years = (uploads.start - span.start + 2 * DAY).div_euclid(YEAR);
    if !(1..=30).contains(&years) || profile.stated_year == Some(year_of(span)) {
        return None;
    }
    let later = |moment| wall_seconds(calendar(moment).checked_add(jiff::Span::new().years(years)).ok()?);
    let shifted = Span { start: later(span.start)?, end: later(span.end)? };
    (uploads.end >= shifted.end - DAY && uploads.end <= shifted.end + PROMPTLY / 2).then_some(shifted)
}
