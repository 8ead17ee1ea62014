//! Why parts were joined, and why two events were not, in plain words.

use super::Namer;
use crate::{
    cluster::{
        Join, Method, Reason, Settings,
        default::{Evidence, Ground, Judge, LONGEST_EVENT, WIDEST_EVENT_KM, Weights},
        paper,
    },
    collection::{DAY, HOUR, Kilometres, MINUTE, Seconds, Span, YEAR},
    import::counted,
};

const NEIGHBOURS: usize = 6;

pub struct Explainer<'a> {
    pub namer: Namer<'a>,
    pub settings: Settings,
}

impl Explainer<'_> {
    /// Each join within an event, as what joined and why. The largest first.
    pub fn joins<'j>(&'j self, all: &'j [Join], event: u32) -> impl ExactSizeIterator<Item = (String, String)> {
        let events = self.namer.events;
        let mut joins: Vec<&Join> = all.iter().filter(|join| events.of_photo[join.photo as usize] == event).collect();
        joins.sort_by_key(|join| std::cmp::Reverse(join.photos));
        joins.into_iter().map(|join| (self.part(join), self.reason(&join.reason)))
    }

    fn part(&self, join: &Join) -> String {
        let photos = self.namer.photos;
        let user = photos.user_name(photos.users[join.photo as usize]);
        let by = if user.is_empty() { String::new() } else { format!(" by {user}") };
        let on =
            photos.taken[join.photo as usize].map(|time| format!(" on {}", Span::at(time.wall))).unwrap_or_default();
        let first = if join.photos > 1 && !(by.is_empty() && on.is_empty()) {
            format!(", the first{by}{on},")
        } else {
            by + &on
        };
        format!("{}{first} joined {}", counted(join.photos as usize, "photo"), counted(join.others as usize, "other"))
    }

    fn reason(&self, reason: &Reason) -> String {
        let limits = self.settings.thresholds;
        match *reason {
            Reason::Odds { ground, log_odds, evidence } => {
                let lead = match ground {
                    Ground::Outing => "One person’s outing: ".to_owned(),
                    Ground::Trip => "One person’s days away from home: ".to_owned(),
                    Ground::WrongDate(doubt) => format!("It has {}, but ", doubt.reason()),
                    _ => "They ".to_owned(),
                };
                let subject = if lead == "They " { "" } else { "they " };
                format!("{lead}{subject}{}. Odds of one event: {}.", self.facts(&evidence), chance(log_odds))
            }
            Reason::Thresholds { gap, jaccard, has_places } => {
                let place = if has_places {
                    format!("come within {} km", limits.distance.0)
                } else {
                    "cannot be compared by place".to_owned()
                };
                format!(
                    "They {} (limit {} h), {place}, and have a Jaccard index of {jaccard:.3} (above {}).",
                    apart(gap),
                    limits.time_gap.0,
                    limits.similarity
                )
            }
            Reason::TopTags { jaccard } => format!(
                "Their top {} tags have a Jaccard index of {jaccard:.2} (above {}).",
                limits.top_tags, limits.tag_similarity
            ),
        }
    }

    /// `are 2 h apart, are 300 m apart, and share “regatta” (word match 64%)`
    fn facts(&self, evidence: &Evidence) -> String {
        let Namer { photos, clues, .. } = self.namer;
        let shared: Vec<String> = evidence
            .shared
            .iter()
            .flatten()
            .map(|&(term, _)| format!("“{}”", clues.terms.spelling(photos, term)))
            .collect();
        let words = match shared.is_empty() {
            true => "share no words".to_owned(),
            false => format!("share {} (word match {:.0}%)", shared.join(", "), 100.0 * evidence.cosine),
        };
        let in_one_upload = evidence.same_owner && evidence.upload_gap.is_some_and(|gap| gap <= 2 * HOUR);
        let facts = [
            evidence.same_owner.then(|| "are by one user".to_owned()),
            in_one_upload.then(|| "were uploaded together".to_owned()),
            evidence.gap.map(apart),
            evidence.distance.map(away),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        if facts.is_empty() { words } else { format!("{} and {words}", facts.join(", ")) }
    }

    fn judge(&self) -> Judge<'_> {
        Judge { clues: self.namer.clues, weights: Weights::shipped() }
    }

    /// The events that came nearest to joining this one.
    pub fn neighbours(&self, event: u32) -> Vec<u32> {
        let list = &self.namer.events.list;
        let own = &list[event as usize];
        let mut near: Vec<(f32, u32)> = Vec::new();
        for (number, other) in (0..).zip(list).filter(|&(number, _)| number != event) {
            let is_soon = own.span.zip(other.span).is_some_and(|(own, other)| own.gap(other) <= 7 * DAY);
            let cosine = own.profile.terms.cosine(&other.profile.terms);
            if is_soon || cosine > 0.4 {
                let verdict = self.judge().verdict(&own.profile, &other.profile);
                let far = if verdict.ground == Ground::TooFar { 6.0 } else { 0.0 };
                near.push((verdict.log_odds.max(-5.0) + 4.0 * cosine + other.notability / 25.0 - far, number));
            }
        }
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().take(NEIGHBOURS).map(|(_, other)| other).collect()
    }

    pub fn why_apart(&self, one: u32, other: u32) -> String {
        if [one, other].iter().all(|&event| self.namer.events.list[event as usize].corrected.is_some()) {
            return "You corrected both, so each keeps its own photos.".to_owned();
        }
        if self.settings.method != Method::Default {
            return self.why_apart_in_paper(one, other);
        }
        let list = &self.namer.events.list;
        let verdict = self.judge().verdict(&list[one as usize].profile, &list[other as usize].profile);
        let threshold = self.settings.grain.threshold();
        let conclusion = match verdict.ground {
            Ground::TooFar => format!(
                "No event is taken to have a gap of more than {WIDEST_EVENT_KM} km, or to be over twice that wide"
            ),
            Ground::TooLong => format!("Together they would last more than {} days", LONGEST_EVENT / DAY),
            Ground::Routine => {
                "That user takes photos every week, and no telling word ties these days together".to_owned()
            }
            Ground::OtherCity => "Their words name different cities".to_owned(),
            Ground::Rivals => "Each has telling words that the other lacks, and no event’s name ties them".to_owned(),
            _ if verdict.log_odds == f32::NEG_INFINITY => "Nothing shows that they belong to the same days".to_owned(),
            _ if verdict.log_odds > threshold => format!(
                "As wholes their odds of being one event are {}, but their parts did not pass when those were compared",
                chance(verdict.log_odds)
            ),
            _ => format!(
                "Odds of one event: {}, where joining takes more than {}",
                chance(verdict.log_odds),
                chance(threshold)
            ),
        };
        format!("They {}. {conclusion}.", self.facts(&verdict.evidence))
    }

    fn why_apart_in_paper(&self, one: u32, other: u32) -> String {
        let (members, limits) = (&self.namer.events.members, self.settings.thresholds);
        let Some(found) = paper::conditions(self.namer.photos, members.get(one), members.get(other)) else {
            return "One of them has no time or no words, and algorithm 1 needs both.".to_owned();
        };
        let failed = [
            (found.gap > limits.time_gap.seconds())
                .then(|| format!("{} (limit {} h)", apart(found.gap), limits.time_gap.0)),
            found
                .distance
                .filter(|&distance| distance >= limits.distance)
                .map(|distance| format!("{} (limit {} km)", away(distance), limits.distance.0)),
            (found.jaccard <= limits.similarity).then(|| {
                format!("have a Jaccard index of {:.3} (it must be above {})", found.jaccard, limits.similarity)
            }),
        ];
        let failed: Vec<String> = failed.into_iter().flatten().collect();
        let by_tags = if self.settings.method == Method::CommonSense {
            " Their top tags are not alike enough either."
        } else {
            ""
        };
        match failed.is_empty() {
            true => format!(
                "As wholes they meet all three conditions, but their parts did not when those were compared.{by_tags}"
            ),
            false => format!("They {}.{by_tags}", failed.join(" and ")),
        }
    }
}

fn chance(log_odds: f32) -> String {
    format!("{:.0}%", (100.0 * crate::logistic::chance(log_odds)).clamp(1.0, 99.0))
}

fn apart(gap: Seconds) -> String {
    match gap {
        0 => "overlap in time".to_owned(),
        _ if gap < 2 * HOUR => format!("are {} min apart", (gap + MINUTE - 1) / MINUTE),
        _ if gap < 3 * DAY => format!("are {} h apart", (gap + HOUR / 2) / HOUR),
        _ if gap < 2 * YEAR => format!("are {} days apart", (gap + DAY / 2) / DAY),
        _ => format!("are {} years apart", (gap + YEAR / 2) / YEAR),
    }
}

fn away(Kilometres(distance): Kilometres) -> String {
    match distance {
        ..0.02 => "were taken at one spot".to_owned(),
        ..1.0 => format!("lie {:.0} m from each other", (distance * 100.0).round() * 10.0),
        ..20.0 => format!("lie {distance:.1} km from each other"),
        _ => format!("lie {distance:.0} km from each other"),
    }
}
