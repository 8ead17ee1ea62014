use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use eventshed::{
    classify::Kind,
    cluster::Settings,
    export::Audience,
    import::{Library, MemoryFile},
    pipeline::{self, Analysis, Edit, Failure, ModelChoice},
    progress::Unwatched,
    shelf::BuiltIn,
};
use futures::executor::block_on;

pub const SAMPLE: &str = include_str!("../../www/sample/photos.csv");
pub const SAMPLE_TRUTH: &str = include_str!("../../www/sample/truth.csv");

pub fn add(library: &Library, files: &[(&str, &str)]) -> Result<Library, Failure> {
    let files: Vec<_> = files.iter().map(|(name, text)| MemoryFile::new(name, *text)).collect();
    block_on(pipeline::import(library, &files, &Default::default(), &Unwatched)).map(|imported| imported.library)
}

pub fn load(text: &str) -> Library {
    add(&Library::default(), &[("photos", text)]).unwrap()
}

pub fn analyse(library: Library, settings: Settings) -> Analysis {
    typed(&block_on(Analysis::new(library, settings, &Unwatched)).unwrap())
}

pub fn typed(analysis: &Analysis) -> Analysis {
    if analysis.types.is_some() {
        return analysis.clone();
    }
    block_on(analysis.with_types(&ModelChoice::Shipped(Kind::Default), &BuiltIn, &Unwatched)).unwrap()
}

pub fn edited(analysis: &Analysis, edits: impl IntoIterator<Item = Edit>) -> Analysis {
    typed(
        &edits
            .into_iter()
            .fold(analysis.clone(), |analysis, edit| block_on(analysis.with_edit(edit, &Unwatched)).unwrap()),
    )
}

pub fn result_table(analysis: &Analysis) -> String {
    let mut bytes = Vec::new();
    let keep = |chunk: &[u8]| {
        bytes.extend(chunk);
        Ok::<(), Failure>(())
    };
    block_on(analysis.write_result(Audience::Programs, keep, &Unwatched)).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The reference data, or None after saying that the test is skipped.
pub fn reference_data() -> Option<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    let folder = std::env::var_os("EVENTSHED_DATA").map_or(beside, PathBuf::from);
    if !folder.is_dir() {
        eprintln!(
            "{} skipped: no reference data in {}",
            std::thread::current().name().unwrap_or("test"),
            folder.display()
        );
    }
    folder.is_dir().then_some(folder)
}

/// Runs the command in `folder`. Arguments are separated by spaces.
pub fn eventshed(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_eventshed")).current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

pub fn succeeds(folder: &Path, arguments: &str) -> String {
    let output = eventshed(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(folder: &Path, arguments: &str) -> serde_json::Value {
    serde_json::from_str(&succeeds(folder, &format!("{arguments} --json"))).unwrap()
}

pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

pub type Row = BTreeMap<String, String>;

pub fn rows(table: &str) -> Vec<Row> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}
