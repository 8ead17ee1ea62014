//! The figures that the docs state, held on real data.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use crate::support::{json, reference_data, succeeds};

fn f1(data: &Path, run: &str, truth: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let result = folder.path().join("result.csv");
    succeeds(data, &format!("run {run} --out {}", result.display()));
    json(data, &format!("score {truth} {}", result.display()))["f1"].as_f64().unwrap()
}

#[test]
fn scores_equal_the_official_scorers() {
    let Some(data) = reference_data() else { return };
    let scores = json(&data, "score sed2014-scoring/truth.txt sed2014-scoring/submission.txt");
    let official =
        [("f1", 0.449854, 1e-6), ("nmi", 0.888345, 1e-6), ("pair_f1", 0.163519, 1e-6), ("divergence_f1", 0.3756, 5e-4)];
    for (name, value, tolerance) in official {
        assert!((scores[name].as_f64().unwrap() - value).abs() < tolerance, "{name} is {}", scores[name]);
    }
}

#[test]
fn split_merge_finds_the_lyon_events() {
    let Some(data) = reference_data() else { return };
    assert!(f1(&data, "lyon/event-photos.csv --method split-merge", "lyon/event-truth.csv") >= 0.90);
}

#[test]
fn a_score_on_the_shipped_models_own_training_data_says_so() {
    let Some(data) = reference_data() else { return };
    assert_eq!(json(&data, "score lyon/event-truth.csv lyon/truth.csv")["trained_on_truth"], true);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/sample");
    assert_eq!(json(&sample, "score truth.csv truth.csv")["trained_on_truth"], false);
}

#[test]
fn the_default_method_meets_its_targets_with_one_set_of_settings() {
    let Some(data) = reference_data() else { return };
    let targets = [
        ("lyon/event-photos.csv", "lyon/event-truth.csv", 0.965),
        ("lyon/photos.csv", "--crowd lyon/truth.csv", 0.937),
        ("sed2013-sample/photos.xml", "sed2013-sample/truth.csv", 0.95),
        ("lyon/lastfm-photos.csv", "lyon/lastfm-truth.csv", 0.97),
    ];
    for (photos, truth, target) in targets {
        let found = f1(&data, photos, truth);
        assert!(found >= target, "{photos}: {found}");
    }
}

#[test]
fn no_landmark_becomes_one_event() {
    let Some(data) = reference_data() else { return };
    let table = succeeds(&data, "run landmarks/photos.csv");
    let mut years = BTreeMap::<String, BTreeSet<String>>::new();
    for row in csv::Reader::from_reader(table.as_bytes()).deserialize::<BTreeMap<String, String>>().map(Result::unwrap)
    {
        years.entry(row["event"].clone()).or_default().extend(row["taken"].get(..4).map(str::to_owned));
    }
    assert_eq!(years.iter().filter(|(_, years)| years.len() > 3).collect::<Vec<_>>(), []);
    assert!(years.values().filter(|years| years.len() > 1).count() * 100 < years.len());
}
