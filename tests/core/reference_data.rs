//! The figures that the docs state, held on real data.

use std::path::Path;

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
fn the_text_model_matches_scikit_learn_over_the_given_folds() {
    let Some(data) = reference_data() else { return };
    assert!(json(&data, "train sed2013-types")["macro_f1"].as_f64().unwrap() >= 0.365);
}
