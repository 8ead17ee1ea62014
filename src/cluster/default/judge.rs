//! Whether two groups are one event: fixed rules say what may be, and the learned weights how likely it is.

use super::{
    evidence::Evidence,
    weights::{self, Features, Pair, Weights},
    wrong_dates::Suspicion,
};
use crate::{
    cluster::clues::{Clues, Doubt, Profile},
    collection::{DAY, HOUR, Seconds},
};

/// Groups further apart in time are not neighbours, and one of them must have a wrong date to join the other.
pub const NEAR: Seconds = 3 * DAY;
pub const LONGEST_EVENT: Seconds = 31 * DAY;
/// About the length of a marathon's course.
pub const WIDEST_EVENT_KM: f64 = 30.0;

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
    pub(super) fn on(self, ground: Ground) -> Self {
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
        let doubting = |anchor, stray| Suspicion { judge: self, anchor, stray, undecided: &undecided }.verdict();
        let (second, first) = (doubting(one, other), doubting(other, one));
        if first.log_odds > second.log_odds || (second.learned.is_none() && first.log_odds == second.log_odds) {
            Verdict { first_is_wrong: true, ..first }
        } else {
            second
        }
    }

    pub(super) fn learned(
        &self,
        pair: Pair,
        one: &Profile,
        other: &Profile,
        gap: Seconds,
        verdict: Verdict,
    ) -> Verdict {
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
}

/// Each has a telling word that the other lacks, far weightier than what ties them.
pub(super) fn are_rivals(one: &Profile, other: &Profile, tie: f32) -> bool {
    let least = f32::max(0.4, 3.0 * tie);
    one.terms.heaviest.min(other.terms.heaviest) > least
        && one.terms.heaviest_beyond(&other.terms).min(other.terms.heaviest_beyond(&one.terms)) > least
}
