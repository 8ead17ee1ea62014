//! Where a clustering goes most wrong.

use super::Membership;

/// A true event that is in pieces, or a cluster that mixes events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// The event or the cluster.
    pub label: u32,
    pub photos: usize,
    /// Clusters of the event, or events in the cluster, where the crowd counts as one.
    pub parts: usize,
    /// The recall or precision that it costs, in photos.
    pub cost: f64,
}

/// The worst first.
pub fn over_split(photos: &[Membership]) -> Vec<Fault> {
    faults(photos.iter().filter_map(|photo| Some((photo.event?, Some(photo.cluster)))).collect())
}

/// The worst first.
pub fn over_merged(photos: &[Membership]) -> Vec<Fault> {
    faults(photos.iter().map(|photo| (photo.cluster, photo.event)).collect())
}

fn faults(mut pairs: Vec<(u32, Option<u32>)>) -> Vec<Fault> {
    pairs.sort_unstable();
    let fault = |whole: &[(u32, Option<u32>)]| {
        let parts = || whole.chunk_by(|a, b| a == b);
        let misplaced: usize =
            parts().filter(|part| part[0].1.is_some()).map(|part| part.len() * (whole.len() - part.len())).sum();
        Fault {
            label: whole[0].0,
            photos: whole.len(),
            parts: parts().count(),
            cost: misplaced as f64 / whole.len() as f64,
        }
    };
    let mut faults: Vec<Fault> =
        pairs.chunk_by(|a, b| a.0 == b.0).map(fault).filter(|fault| fault.cost > 0.0).collect();
    faults.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_halved_event_and_a_mixed_cluster_are_found() {
        let photos = [(1, 1), (1, 1), (1, 2), (1, 2), (2, 3), (3, 3), (4, 4)]
            .map(|(event, cluster)| Membership { event: Some(event), cluster });
        assert_eq!(over_split(&photos), [Fault { label: 1, photos: 4, parts: 2, cost: 2.0 }]);
        assert_eq!(over_merged(&photos), [Fault { label: 3, photos: 2, parts: 2, cost: 1.0 }]);
    }
}
