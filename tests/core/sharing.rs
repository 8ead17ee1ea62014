//! Links and result files.

use std::io::Write;

use eventshed::{
    cluster::{Method, Settings},
    import::{Library, MemoryFile},
    pipeline::{self, Analysis, Edit, Exclusion, Failure, ModelChoice, Section},
    progress::Unwatched,
    share::{Chosen, Dataset, Disclosure, Link, LinkError, Sharing, Snapshot, Standpoint},
    shelf::BuiltIn,
    view::{Catalog, Query},
};
use futures::executor::block_on;

use crate::{
    made_up_photos::{folder_of, jpeg, taken},
    support::{
        SAMPLE, SAMPLE_TRUTH, add, analyse, edited, eventshed, load, reference_data, result_table, rows, succeeds,
        typed,
    },
};

const ADDRESS: &str = "https://someone.example/a-longer-path/eventshed/";

fn link(analysis: &Analysis, is_long: bool, disclosure: Disclosure) -> String {
    let standpoint = Standpoint { query: Query { shows_all: true, ..Query::default() }, ..Standpoint::default() };
    let sharing = Sharing { chosen: Chosen::Listed, is_long, disclosure, standpoint, address: ADDRESS.into() };
    sharing.link(&Catalog::new(analysis.clone(), Default::default())).unwrap()
}

fn fragment(link: &str) -> &str {
    link.split_once('#').unwrap().1
}

fn snapshot(link: &str) -> Snapshot {
    let Ok(Link::Result(snapshot)) = Link::read(fragment(link)) else { panic!("{link} is no result link") };
    *snapshot
}

fn unpacked(link: &str) -> String {
    use base64::Engine;
    let packed = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(&fragment(link)[3..]).unwrap();
    String::from_utf8_lossy(&miniz_oxide::inflate::decompress_to_vec(&packed).unwrap()).to_lowercase()
}

/// With an event of each kind of correction, and exclusions.
fn corrected_sample() -> Analysis {
    let library = add(&Library::default(), &[("photos.csv", SAMPLE), ("truth.csv", SAMPLE_TRUTH)]).unwrap();
    let found = analyse(library, Settings::default());
    let [one, two, three] = [5, 300, 600].map(|photo| found.photos().keys[photo]);
    let last_user = found.photos().user_name(*found.image.user_of_row.last().unwrap()).to_owned();
    let edits = [
        Edit::Merge { kept: one, other: two },
        Edit::Rename(one, "Our day".into()),
        Edit::Retype(one, "protest".into()),
        Edit::SplitFrom(three),
    ];
    edited(
        &found,
        edits
            .into_iter()
            .chain([Edit::Exclude(Exclusion::User(last_user)), Edit::Exclude(Exclusion::Word("rally".into()))]),
    )
}

#[test]
fn links_of_real_events_keep_to_their_lengths() {
    let Some(data) = reference_data() else { return };
    let analysis = analyse(load(&std::fs::read_to_string(data.join("lyon/photos.csv")).unwrap()), Settings::default());
    for (is_long, longest, least_events) in [(false, 1999, 25), (true, 60_000, 1000)] {
        let link = link(&analysis, is_long, Disclosure::default());
        let held = snapshot(&link).shown().rows.len();
        assert!(link.len() <= longest && held >= least_events, "{held} events in {} characters", link.len());
    }
}

#[test]
fn users_ids_and_exact_places_go_in_only_when_ticked() {
    let photos = "id,user,taken,lat,lon,title\n\
        photo90817,Marisol Quint,2024-05-01 20:00,48.856613,2.352222,Marisol Quint at Velvet Owls\n\
        photo90818,Marisol Quint,2024-05-01 20:10,48.856613,2.352222,Marisol Quint at Velvet Owls\n\
        photo90819,flooder77,2024-07-01 10:00,,,Street\nphoto90820,zed,2024-09-01 10:00,,,Pears\n";
    let found = analyse(load(photos), Settings::default());
    let analysis = edited(
        &found,
        [
            Edit::Exclude(Exclusion::User("flooder77".into())),
            Edit::Rename(found.photos().keys[3], "Pears by marisolquint".into()),
            Edit::Rename(found.photos().keys[0], "Quint’s Velvet Owls".into()),
        ],
    );
    for is_long in [false, true] {
        let link = link(&analysis, is_long, Disclosure::default());
        assert!(
            ["marisol", "quint", "flooder", "photo908"].iter().all(|secret| !unpacked(&link).contains(secret)),
            "{}",
            unpacked(&link)
        );
        let shown = snapshot(&link).shown();
        assert!(shown.rows[0].name.contains("Velvet Owls") && shown.disclosed.concat().is_empty(), "{shown:?}");
        assert!((shown.markers[0].at.lat() - 48.86).abs() < 1e-9);
    }
    let all =
        snapshot(&link(&analysis, false, Disclosure { user_names: true, photo_ids: true, exact_places: true })).shown();
    assert_eq!(all.disclosed[0], ["By Marisol Quint", "At 48.85661, 2.35222", "Photos photo90817, photo90818"]);
}

#[test]
fn a_long_link_restores_the_corrections_on_the_same_records_in_any_order() {
    let sender = corrected_sample();
    let [short, long] = [false, true].map(|is_long| snapshot(&link(&sender, is_long, Disclosure::default())));
    assert!(short.lacks_edits() && !long.lacks_edits());
    assert!(long.shown().rows.iter().any(|row| row.name == "Our day" && row.event_type.as_deref() == Some("protest")));

    let mut lines: Vec<&str> = SAMPLE.lines().collect();
    lines[1..].reverse();
    let file = [MemoryFile::new("other name.csv", lines.join("\n"))];
    let imported = block_on(pipeline::import(&Library::default(), &file, &Default::default(), &Unwatched)).unwrap();
    assert!(long.is_of(&imported.library.photos) && !long.is_of(&load(&SAMPLE.replacen("Lantern", "Lamp", 1)).photos));
    let edits = long.edits(&imported.library.photos);
    let recipient = typed(&block_on(imported.analysed(long.settings(), edits, &Unwatched)).unwrap());
    let sorted =
        |analysis: &Analysis| rows(&result_table(analysis)).into_iter().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(&recipient), sorted(&sender));
}

#[test]
fn every_cut_or_altered_link_is_refused_and_a_newer_one_is_named_so() {
    let link = link(&analyse(load(SAMPLE), Settings::default()), false, Disclosure::default());
    let whole = fragment(&link);
    for at in 0..whole.len() {
        let altered = format!("{}{}{}", &whole[..at], if &whole[at..=at] == "A" { "B" } else { "A" }, &whole[at + 1..]);
        assert_eq!(
            [Link::read(&whole[..at]).err(), Link::read(&altered).err()],
            [Some(LinkError::Damaged), Some(LinkError::Damaged)],
            "at {at}"
        );
    }
    assert_eq!(
        [Link::read("r2.AAAA").err(), Link::read("v=7&file=a.csv").err()],
        [Some(LinkError::Newer(2)), Some(LinkError::Newer(7))]
    );
}

#[test]
fn a_dataset_link_carries_its_files_and_settings_and_names_a_wrong_one() {
    let Ok(Link::Dataset(dataset)) =
        Link::read("v=1&method=split-merge&time-gap=24&file=a%20b.csv&file=https%3A%2F%2Fx.example%2Fc%3Fd%3D1")
    else {
        panic!()
    };
    assert_eq!((dataset.settings.method, dataset.settings.thresholds.time_gap.0), (Method::SplitMerge, 24.0));
    assert_eq!(dataset.files, ["a b.csv", "https://x.example/c?d=1"]);
    assert!(matches!(Link::read(&Dataset::fragment(&dataset)), Ok(Link::Dataset(again)) if again == dataset));
    for (fragment, expected) in [
        ("file=a&gap=3", "“gap=3” is not known"),
        ("file=a&grain=9", "from -5 to 5, not 9"),
        ("grain=1", "list of files"),
    ] {
        assert!(Link::read(fragment).err().unwrap().to_string().contains(expected), "{fragment}");
    }
}

fn saved(analysis: &Analysis) -> Vec<u8> {
    let mut bytes = Vec::new();
    for section in Section::ALL {
        block_on(section.write(analysis, |chunk| Ok(bytes.write_all(chunk)?), &Unwatched)).unwrap();
    }
    bytes
}

pub fn reopened(bytes: &[u8]) -> Result<Analysis, Failure> {
    block_on(async {
        let imported = pipeline::import(
            &Library::default(),
            &[MemoryFile::new("saved.eventshed", bytes)],
            &Default::default(),
            &Unwatched,
        )
        .await?;
        let settings = imported.settings().unwrap_or_default();
        imported
            .analysed(settings, Default::default(), &Unwatched)
            .await?
            .with_types(&ModelChoice::Saved, &BuiltIn, &Unwatched)
            .await
    })
}

#[test]
fn a_result_file_gives_back_the_table_the_truth_the_reasons_and_the_corrections() {
    let corrected = corrected_sample();
    for analysis in [
        block_on(corrected.with_settings(Settings { method: Method::CommonSense, ..Settings::default() }, &Unwatched))
            .unwrap(),
        corrected,
    ] {
        let again = reopened(&saved(&analysis)).unwrap();
        assert_eq!(result_table(&again), result_table(&analysis));
        assert_eq!((again.settings, &again.edits), (analysis.settings, &analysis.edits));
        let [ours, theirs] = [&again, &analysis].map(|of| {
            (of.scores(eventshed::score::Setting::Crowd).unwrap(), block_on(of.joins(&Unwatched)).unwrap().len())
        });
        assert_eq!(ours, theirs);
    }
}

#[test]
fn a_cut_altered_or_newer_result_file_gets_its_message() {
    let (whole, mut random) = (include_bytes!("../fixtures/version-1.eventshed"), fastrand::Rng::with_seed(1));
    let expected = result_table(&reopened(whole).unwrap());
    for _ in 0..100 {
        let (at, mut altered) = (random.usize(18..whole.len()), whole.to_vec());
        assert_eq!(
            reopened(&whole[..at]).err().unwrap().to_string(),
            "saved.eventshed: the result is damaged or cut short"
        );
        altered[at] ^= 1 << random.u8(..8);
        // Deflate leaves a few bits unused.
        assert!(reopened(&altered).ok().is_none_or(|analysis| result_table(&analysis) == expected));
    }
    let newer = [&whole[..17], &[9], &whole[18..]].concat();
    assert!(reopened(&newer).err().unwrap().to_string().contains("format version 9, which needs a newer eventshed"));
}

#[test]
fn the_command_reopens_types_from_pixels_without_the_photos_and_takes_the_photos_again() {
    let folder = folder_of(&[("in/a.jpg", jpeg(1, &[taken("2024:05:01 20:00:00")])), ("in/b.jpg", jpeg(2, &[]))]);
    let table = succeeds(folder.path(), "run in --model visual --method split-merge --export result=saved.eventshed");
    std::fs::rename(folder.path().join("in"), folder.path().join("moved")).unwrap();
    assert_eq!(succeeds(folder.path(), "run saved.eventshed"), table);
    assert_eq!(succeeds(folder.path(), "run saved.eventshed moved --albums albums"), table.replace(",in/", ",moved/"));
    assert!(
        succeeds(folder.path(), "run saved.eventshed --format json --time-gap 3")
            .contains(r#""method":"split-merge","similarity":0.05,"time-gap":3.0"#)
    );
    assert!(!eventshed(folder.path(), "run saved.eventshed --albums more").status.success());
}

#[test]
fn records_that_come_after_a_result_file_join_its_pictures_and_keep_their_corrections() {
    let shot = |name: &str, seed, time| MemoryFile::new(name, jpeg(seed, &[taken(time)]));
    let folder = || [shot("in/a.jpg", 1, "2024:05:01 20:00:00"), shot("in/b.jpg", 2, "2024:08:01 09:00:00")];
    let table = || MemoryFile::new("more.csv", "id,user,title\na,ana,Owls\nc,ben,Boots\n");
    let import = |library: &Library, files: &[MemoryFile]| {
        block_on(pipeline::import(library, files, &Default::default(), &Unwatched)).unwrap()
    };
    let with = |before: &Analysis, files: &[MemoryFile]| {
        block_on(import(&before.whole, files).added_to(before, &Unwatched)).unwrap()
    };
    let sorted_rows = |analysis: &Analysis| {
        let mut rows = rows(&result_table(&typed(analysis)));
        rows.sort_by_key(|row| row["id"].clone());
        rows
    };
    let found = analyse(import(&Library::default(), &folder()).library, Settings::default());
    let first = edited(&found, [Edit::Rename(found.photos().keys[0], "Our night".into())]);
    let expected = sorted_rows(&with(&first, &[table()]));
    assert_eq!(
        expected.iter().map(|row| ["id", "user", "path", "corrected"].map(|name| &*row[name])).collect::<Vec<_>>(),
        [["a", "ana", "in/a.jpg", "yes"], ["b", "", "in/b.jpg", ""], ["c", "ben", "", ""]]
    );

    let (again, result) = (reopened(&saved(&first)).unwrap(), || MemoryFile::new("saved.eventshed", saved(&first)));
    let [a, b] = folder();
    let together = import(&Library::default(), &[result(), table()]);
    let ways = [
        with(&again, &[table()]),
        with(&again, &[a, b, table()]),
        with(&with(&again, &[table()]), &[result(), table()]),
        block_on(together.analysed(Settings::default(), Default::default(), &Unwatched)).unwrap(),
    ];
    ways.iter().for_each(|analysis| assert_eq!(sorted_rows(analysis), expected));
}

#[test]
fn a_link_and_a_result_file_of_version_1_still_open_whole() {
    let analysis = reopened(include_bytes!("../fixtures/version-1.eventshed")).unwrap();
    let table = rows(&result_table(&analysis));
    let cells = table
        .iter()
        .map(|row| ["id", "event", "event_name", "event_type", "corrected"].map(|name| row[name].as_str()).join("|"));
    let expected = ["1|1|Owls at night||yes", "2|1|Owls at night||yes", "3||||excluded", "4|2|Muddy boots|hike|"];
    assert_eq!(cells.collect::<Vec<_>>(), expected);
    assert_eq!(
        (analysis.settings.method, analysis.settings.thresholds.time_gap.0, analysis.library.truth().is_some()),
        (Method::SplitMerge, 24.0, true)
    );

    let snapshot = snapshot(include_str!("../fixtures/version-1.link").trim());
    let (shown, photos) = (snapshot.shown(), &analysis.whole.photos);
    assert_eq!(
        shown.rows.iter().map(|row| format!("{}: {}", row.name, row.facts())).collect::<Vec<_>>(),
        ["Owls at night: 1 May 2024 · Paris · 2 photos · 1 user"]
    );
    assert!(
        snapshot.is_of(photos) && snapshot.edits(photos) == analysis.edits && snapshot.settings() == analysis.settings
    );
    let Standpoint { tab, drawing, query, anchor } = snapshot.standpoint(photos);
    assert_eq!(
        (tab, drawing.step, query.filter.text.as_str(), anchor.and_then(|key| analysis.event_with_key(key))),
        (1, eventshed::view::Step::Split, "owls", Some(0))
    );
}
