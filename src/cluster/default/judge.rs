//! Whether two groups are one event: fixed rules say what may be, and the learned weights how likely it is.

use super::{
    evidence::Evidence,
    weights::{self, Features, Pair, Weights},
};
use crate::{
    cluster::clues::{Clues, Doubt, Profile},
    collection::{DAY, HOUR, Seconds, Span, YEAR, calendar},
};

/// Groups further apart in time are not neighbours, and one of them must have a wrong date to join the other.
pub const NEAR: Seconds = 3 * DAY;
pub const FURTHEST_STRAY: Seconds = 100 * DAY;
pub const LONGEST_EVENT: Seconds = 31 * DAY;
/// About the length of a marathon's course.
pub const WIDEST_EVENT_KM: f64 = 30.0;
pub const LATE: Seconds = 21 * DAY;
const ONE_UPLOAD: Seconds = 3 * DAY;
/// Most photos are uploaded within this time.
const PROMPTLY: Seconds = 60 * DAY;

/// The case that a pair falls under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// Close in time.
    Neighbours,
    /// One user's photos a few hours apart, with no words to compare.
    Outing,
    /// One user's days away from home.
    Trip,
    /// The dates of one are wrong or missing, so words, place and upload time decide.
    WrongDate(Doubt),
    TooFar,
    TooLong,
    /// Far apart in time, with no sign of a wrong date.
    OtherTime,
    /// Different days of someone who takes photos every week, with no telling word in common.
    Routine,
    /// Their words name different cities, and their places do not say otherwise.
    OtherCity,
    /// In different places or on different days, each with telling words that the other lacks.
    Rivals,
}

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub ground: Ground,
    /// Negative infinity where a rule forbids the join.
    pub log_odds: f32,
    pub evidence: Evidence,
    /// With `WrongDate`: the first of the pair has the wrong dates, not the second.
    pub first_is_wrong: bool,
    /// What the weights were applied to, if they were.
    pub learned: Option<(Pair, Features)>,
}

impl Verdict {
    fn on(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }
}

pub struct Judge<'a> {
    pub clues: &'a Clues,
    pub weights: &'a Weights,
}

impl Judge<'_> {
    pub fn verdict(&self, one: &Profile, other: &Profile) -> Verdict {
        let evidence = Evidence::between(one, other, self.clues);
        let undecided = Verdict {
            ground: Ground::OtherTime,
            log_odds: f32::NEG_INFINITY,
            evidence,
            first_is_wrong: false,
            learned: None,
        };
        let trusted_gap = evidence.gap.filter(|_| one.doubt.is_none() && other.doubt.is_none());
        if let Some(gap) = trusted_gap.filter(|&gap| gap <= NEAR) {
            return self.of_neighbours(one, other, gap, undecided);
        }
        if !evidence.is_within(WIDEST_EVENT_KM) {
            return Verdict { ground: Ground::TooFar, ..undecided };
        }
        if evidence.distance.is_none() && one.names_other_cities(other) {
            return undecided.on(Ground::OtherCity);
        }
        let (second, first) = (self.of_wrong_date(one, other, undecided), self.of_wrong_date(other, one, undecided));
        if first.log_odds > second.log_odds || (second.learned.is_none() && first.log_odds == second.log_odds) {
            Verdict { first_is_wrong: true, ..first }
        } else {
            second
        }
    }

    fn learned(&self, pair: Pair, one: &Profile, other: &Profile, gap: Seconds, verdict: Verdict) -> Verdict {
        let features = weights::features(pair, one, other, &verdict.evidence, gap);
        Verdict { log_odds: self.weights.log_odds(pair, &features), learned: Some((pair, features)), ..verdict }
    }

    fn of_neighbours(&self, one: &Profile, other: &Profile, gap: Seconds, undecided: Verdict) -> Verdict {
        let evidence = &undecided.evidence;
        let ruled = |ground| undecided.on(ground);
        if one
            .span
            .zip(other.span)
            .is_some_and(|(one, other)| one.union(other).length() > LONGEST_EVENT.max(one.length()).max(other.length()))
        {
            return ruled(Ground::TooLong);
        }
        let wordless = usize::from(one.terms.is_empty()) + usize::from(other.terms.is_empty());
        let is_outing = match wordless {
            2 => gap < 6 * HOUR || self.clues.is_one_persons,
            1 => gap < 2 * HOUR && evidence.is_within(3.0),
            _ => false,
        };
        if evidence.same_owner && is_outing {
            return Verdict {
                log_odds: 3.0 - 1.5 * libm::logf(1.0 + gap as f32 / HOUR as f32),
                ..ruled(Ground::Outing)
            };
        }
        let is_overnight = gap > 8 * HOUR;
        if !evidence.is_within(WIDEST_EVENT_KM)
            || (!evidence.same_owner && one.is_wider_with(other, 2.0 * WIDEST_EVENT_KM))
        {
            return ruled(Ground::TooFar);
        }
        let may_be_elsewhere =
            evidence.distance.map_or(is_overnight || !evidence.same_owner, |distance| is_overnight && distance.0 > 8.0);
        if may_be_elsewhere && one.names_other_cities(other) {
            return ruled(Ground::OtherCity);
        }
        if evidence.same_owner
            && is_overnight
            && one.is_in_a_routine
            && other.is_in_a_routine
            && evidence.best_shared() < 0.2
        {
            return ruled(Ground::Routine);
        }
        // A venue's name or a shared spot ties two groups within a night, but only an event's own name ties two nights.
        let is_one_spot = evidence.distance.is_some()
            && evidence.is_within(if one.users.len().min(other.users.len()) > 1 { 0.1 } else { 0.3 });
        let tie =
            if is_overnight { evidence.shared_name.max(0.3 * evidence.best_shared()) } else { evidence.best_shared() };
        if (is_overnight || !(evidence.same_owner || is_one_spot)) && are_rivals(one, other, tie) {
            return ruled(Ground::Rivals);
        }
        let pair = if evidence.same_owner { Pair::OneUser } else { Pair::SeveralUsers };
        self.learned(pair, one, other, gap, ruled(Ground::Neighbours))
    }

    /// On the assumption that `anchor` has the right dates and `stray` does not.
    fn of_wrong_date(&self, anchor: &Profile, stray: &Profile, undecided: Verdict) -> Verdict {
        let evidence = &undecided.evidence;
        let wrong = |doubt| undecided.on(Ground::WrongDate(doubt));
        let right_span = anchor.span.filter(|_| anchor.doubt.is_none());
        let (anchor_year, stray_year) = (right_span.map(year_of), stray.span.map(year_of));
        let names_another_year = stray.stated_year.is_some_and(|year| {
            anchor.stated_year.or(anchor_year).is_some_and(|own| own != year) && anchor_year != Some(year)
        });
        let uploaded_too_early =
            right_span.zip(stray.uploads).is_some_and(|(span, uploads)| uploads.end < span.start - DAY);
        let in_one_upload = evidence.same_owner && evidence.upload_gap.is_some_and(|gap| gap <= ONE_UPLOAD);
        let follows_anchor = right_span
            .zip(stray.uploads)
            .is_some_and(|(span, uploads)| !uploaded_too_early && span.gap(uploads) <= PROMPTLY);
        // Photos can come some months before their event, as press photos do, but only from its own photographer.
        let is_preview = evidence.same_owner
            && right_span.zip(stray.uploads).is_some_and(|(span, uploads)| span.gap(uploads) < YEAR / 2);
        let names_anchors_year =
            stray.stated_year.is_some() && stray.stated_year == anchor_year && (is_preview || !uploaded_too_early);
        if names_another_year || (anchor.doubt.is_some() && stray.doubt.is_none()) {
            return undecided;
        }
        if let Some(doubt) =
            stray.doubt.or((names_anchors_year && stray_year != anchor_year).then_some(Doubt::WrongYear))
        {
            let is_unique = evidence.shared_weeks < 2.5;
            let is_plausible =
                in_one_upload || follows_anchor || names_anchors_year || (is_unique && !uploaded_too_early);
            let bonus = if in_one_upload { 1.0 } else { 0.0 }
                + if follows_anchor { promptness(right_span, stray.uploads) } else { 0.0 };
            let alike = if evidence.same_owner && names_anchors_year {
                evidence.alike.max(evidence.cosine.powi(2))
            } else {
                evidence.alike
            };
            let by_words = 6.0 * alike.sqrt() + 2.0 * evidence.best_shared() - 4.8 + bonus - distance_cost(evidence);
            let by_clock = evidence.gap.filter(|&gap| {
                anchor.doubt == stray.doubt
                    && evidence.same_owner
                    && gap < 6 * HOUR
                    && evidence.upload_gap.is_none_or(|gap| gap <= ONE_UPLOAD)
            });
            // A wrong clock still runs, so it still tells which photos were taken together.
            let by_clock = by_clock.map_or(f32::NEG_INFINITY, |_| 1.5 - 4.0 * evidence.unlike);
            let log_odds = if is_plausible { by_words.max(by_clock) } else { by_clock };
            if stray.doubt.is_some() || log_odds > 0.0 {
                return Verdict { log_odds, ..wrong(doubt) };
            }
        }
        let Some((span, own_span)) = right_span.zip(stray.span).filter(|_| !uploaded_too_early) else {
            return undecided;
        };
        if let Some(gap) =
            span_a_year_on(stray).map(|shifted| shifted.gap(span)).filter(|&gap| gap <= DAY && evidence.alike > 0.1)
        {
            let shifted = Profile { span: span_a_year_on(stray), ..stray.clone() };
            let pair = if evidence.same_owner { Pair::OneUser } else { Pair::SeveralUsers };
            return Verdict { learned: None, ..self.learned(pair, anchor, &shifted, gap, wrong(Doubt::WrongYear)) };
        }
        let gap = span.gap(own_span);
        // Uploaded long after its own date, but just after an event of the same name.
        let waited = stray
            .uploads
            .is_some_and(|uploads| uploads.start - own_span.end > LATE && span.gap(uploads) <= PROMPTLY / 2);
        if waited
            && stray.users.len() <= 1
            && own_span.end < span.start
            && stray.stated_year != stray_year
            && evidence.shared_name > 0.3
        {
            let log_odds = 10.0
                * (evidence.alike - if in_one_upload || evidence.shared_weeks < 2.5 { 0.55 } else { 0.7 })
                - distance_cost(evidence);
            if log_odds > 0.0 {
                return Verdict { log_odds, ..wrong(Doubt::OutsideEvent) };
            }
        }
        // Editing comes after the event, and several users are not all wrong alike.
        let follows_own_photos = evidence.same_owner && own_span.start > span.start;
        let follows_anothers =
            own_span.start > span.start && anchor.photos >= 10 && weights::looks_like_an_edit_date(stray);
        let is_lesser = stray.users.len() <= 1 && (follows_own_photos || follows_anothers || anchor.users.len() > 2);
        // Otherwise it is as likely a second occasion, such as one band's return to one hall.
        let is_one_set =
            evidence.same_owner && evidence.cosine > 0.7 && evidence.upload_gap.is_none_or(|gap| gap <= ONE_UPLOAD);
        let is_odd = is_one_set || 4 * stray.photos <= anchor.photos || weights::looks_like_an_edit_date(stray);
        if gap <= FURTHEST_STRAY
            && is_lesser
            && is_odd
            && !are_rivals(anchor, stray, 0.3 * evidence.best_shared())
            && evidence.best_shared() > 0.15
        {
            return self.learned(Pair::Stray, anchor, stray, gap, wrong(Doubt::OutsideEvent));
        }
        undecided
    }
}

/// Each has a telling word that the other lacks, far weightier than what ties them.
fn are_rivals(one: &Profile, other: &Profile, tie: f32) -> bool {
    let least = f32::max(0.4, 3.0 * tie);
    one.terms.heaviest.min(other.terms.heaviest) > least
        && one.terms.heaviest_beyond(&other.terms).min(other.terms.heaviest_beyond(&one.terms)) > least
}

fn year_of(span: Span) -> i16 {
    calendar(span.start).year()
}

fn distance_cost(evidence: &Evidence) -> f32 {
    evidence.distance.map_or(0.0, |distance| 0.5 * libm::logf(1.0 + distance.0 as f32))
}

/// From 1 for an upload at once, falling over the next weeks.
fn promptness(span: Option<Span>, uploads: Option<Span>) -> f32 {
    span.zip(uploads).map_or(0.0, |(span, uploads)| 1.0 / (1.0 + span.gap(uploads) as f32 / (7 * DAY) as f32))
}

/// When it was taken if the camera's year is wrong, which shows as an upload just after an anniversary.
pub fn span_a_year_on(profile: &Profile) -> Option<Span> {
    let (span, uploads) =
        profile.span.zip(profile.uploads).filter(|_| profile.doubt.is_none() && profile.users.len() <= 1)?;
    let years = (uploads.start - span.start + 2 * DAY).div_euclid(YEAR);
    if !(1..=30).contains(&years) || profile.stated_year == Some(year_of(span)) {
        return None;
    }
    let later =
        |moment| crate::collection::wall_seconds(calendar(moment).checked_add(jiff::Span::new().years(years)).ok()?);
    let shifted = Span { start: later(span.start)?, end: later(span.end)? };
    (uploads.end >= shifted.end - DAY && uploads.end <= shifted.end + PROMPTLY / 2).then_some(shifted)
}
