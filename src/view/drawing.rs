//! The ways to draw the UT-image, and the dots for each.

use std::cmp::Reverse;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    cluster::{Method, Settings, paper},
    collection::{Lists, OWNER, Strings, UNKNOWN_USER, type_label, words},
    pipeline::{Analysis, Failure},
    plot::{Dots, Ink, Layout, Legend, Marks},
    progress::Progress,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Photos,
    Split,
    /// Before algorithm 2 and the user's corrections.
    Merged,
    #[default]
    Final,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colouring {
    #[default]
    Event,
    Type,
    Truth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowOrder {
    #[default]
    Activity,
    Name,
    SharedEvents,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    pub layout: Layout,
    pub step: Step,
    pub colouring: Colouring,
    pub row_order: RowOrder,
}

impl Drawing {
    pub async fn dots(self, analysis: &Analysis, progress: &impl Progress) -> Result<Dots, Failure> {
        let (photos, image, events) = (analysis.photos(), &analysis.image, &analysis.events);
        let image_rows = self.rows(analysis);
        let (mut xs, mut drawn, mut row_names) =
            (Lists::default(), Vec::with_capacity(photos.len()), Strings::default());
        for &row in &image_rows {
            let (members, before) = (image.rows.get(row), xs.items().len());
            match self.layout {
                Layout::Time => xs.push(members.iter().map_while(|&photo| Some(photos.time(photo)? as f64))),
                Layout::Rank => xs.push((1..=members.len()).map(|rank| rank as f64)),
            }
            drawn.extend(&members[..xs.items().len() - before]);
            row_names.push(match image.user_of_row[row as usize] {
                UNKNOWN_USER => "Unknown users",
                OWNER => "Your photos",
                user => photos.user_name(user),
            });
        }
        let earlier = self.earlier_groups(analysis, progress).await?;
        let (inks, legend) = self.inks(analysis, earlier.as_deref().unwrap_or(&events.of_photo));
        let of_dots = |by_photo: &[u32]| drawn.iter().map(|&photo: &u32| by_photo[photo as usize]).collect();
        Ok(Dots {
            layout: self.layout,
            xs,
            events: of_dots(&events.of_photo),
            inks: drawn.iter().map(|&photo| inks[photo as usize]).collect(),
            groups: earlier.as_deref().map(of_dots).unwrap_or_default(),
            doubted: (0..)
                .zip(&drawn)
                .filter(|&(_, &photo)| events.doubt(photo).is_some())
                .map(|(dot, _)| dot)
                .collect(),
            row_names,
            image_rows,
            legend,
            marks: [Marks::Nothing, Marks::Cuts, Marks::Joins, Marks::Joins][self.step as usize],
        })
    }

    fn rows(self, analysis: &Analysis) -> Vec<u32> {
        let (photos, image, events) = (analysis.photos(), &analysis.image, &analysis.events);
        let mut rows: Vec<u32> = (0..image.rows.len() as u32).collect();
        match self.row_order {
            RowOrder::Activity => {}
            RowOrder::Name => {
                rows.sort_by_cached_key(|&row| words::run_together(photos.user_name(image.user_of_row[row as usize])))
            }
            // Each user goes to the shared event where most of their photos are, and events are numbered by time.
            RowOrder::SharedEvents => rows.sort_by_cached_key(|&row| {
                let own = image.rows.get(row).iter().map(|&photo| events.of_photo[photo as usize]);
                let mut shared: Vec<u32> = own.filter(|&event| events.list[event as usize].users > 1).collect();
                shared.sort_unstable();
                shared.chunk_by(|a, b| a == b).min_by_key(|same| Reverse(same.len())).map_or(u32::MAX, |same| same[0])
            }),
        }
        rows
    }

    /// By photo. None where the groups are the events, or there are none yet.
    async fn earlier_groups(self, analysis: &Analysis, progress: &impl Progress) -> Result<Option<Vec<u32>>, Failure> {
        let (photos, settings) = (analysis.photos(), analysis.settings);
        Ok(match (self.step, settings.method) {
            (Step::Split, Method::Default) => Some(analysis.clues.bursts.list_of_each(photos.len())),
            (Step::Split, _) => {
                Some(paper::split(photos, &analysis.image, settings.thresholds.time_gap).list_of_each(photos.len()))
            }
            (Step::Merged, Method::CommonSense) => {
                Some(analysis.clusters(&Settings { method: Method::SplitMerge, ..settings }, progress).await?)
            }
            (Step::Merged, _) if !analysis.edits.corrections.is_empty() => {
                Some(analysis.events.clustering.members.list_of_each(photos.len()))
            }
            _ => None,
        })
    }

    /// By photo.
    fn inks(self, analysis: &Analysis, groups: &[u32]) -> (Vec<Ink>, Legend) {
        let named = |entries: &[(Ink, &str)]| entries.iter().map(|&(ink, name)| (ink, name.to_owned())).collect();
        match (self.colouring, analysis.library.truth()) {
            (Colouring::Type, _) => {
                let of_event: Vec<(Ink, &str)> =
                    (0..analysis.events.list.len() as u32).map(|event| analysis.ink_and_type(event)).collect();
                let kinds: std::collections::BTreeSet<_> = of_event.iter().copied().collect();
                let legend = kinds.into_iter().rev().map(|(ink, name)| (ink, type_label(name))).collect();
                (analysis.events.of_photo.iter().map(|&event| of_event[event as usize].0).collect(), legend)
            }
            (Colouring::Truth, Some(truth)) => {
                let truths: Vec<Option<u32>> = truth.answers().map(|answer| answer.event).collect();
                let legend = [
                    (Ink::SKY, "Right"),
                    (Ink::RED, "Joined to another event"),
                    (Ink::INDIGO, "Split from its event"),
                    (Ink::FAINT, "No truth"),
                ];
                (against_truth(&truths, groups), named(&legend))
            }
            _ if self.step == Step::Photos => (vec![Ink::BLUE; groups.len()], named(&[(Ink::BLUE, "A photo")])),
            _ => {
                let mut sizes = vec![0; groups.len()];
                groups.iter().for_each(|&group| sizes[group as usize] += 1);
                let group = if self.step == Step::Split { "A colour for each run" } else { "A colour for each event" };
                let inks = groups.iter().map(|&group| Ink::of_group(group, sizes[group as usize])).collect();
                (inks, named(&[(Ink::BLUE, ""), (Ink::AMBER, ""), (Ink::RED, group), (Ink::GREY, "A photo alone")]))
            }
        }
    }
}

/// A photo is right if its event is the largest in its group, and its group the largest in its event.
fn against_truth(truths: &[Option<u32>], groups: &[u32]) -> Vec<Ink> {
    let mut overlaps = HashMap::<(u32, u32), u32>::new();
    truths
        .iter()
        .zip(groups)
        .filter_map(|(&event, &group)| Some((event?, group)))
        .for_each(|pair| *overlaps.entry(pair).or_default() += 1);
    let (mut main_group, mut main_event) = (HashMap::new(), HashMap::new());
    for (&(event, group), &count) in &overlaps {
        for (best, other) in
            [(main_group.entry(event).or_default(), group), (main_event.entry(group).or_default(), event)]
        {
            *best = std::cmp::max(*best, (count, other));
        }
    }
    let ink = |(&event, group): (&Option<u32>, &u32)| match event {
        None => Ink::FAINT,
        Some(event) if main_event[group].1 != event => Ink::RED,
        Some(event) if main_group[&event].1 != *group => Ink::INDIGO,
        Some(_) => Ink::SKY,
    };
    truths.iter().zip(groups).map(ink).collect()
}
