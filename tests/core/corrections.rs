//! Corrections and exclusions, and finding events.

use eventshed::{
    cluster::{Grain, Method, Settings},
    collection::DAY,
    export,
    import::{Library, MemoryFile},
    pipeline::{self, Analysis, Edit, Exclusion},
    plot::{Ink, Layout},
    progress::Unwatched,
    score::Setting,
    view::{Catalog, Colouring, Drawing, Filter, Query, RowOrder, Step, Trends},
};
use futures::executor::block_on;

use crate::{
    made_up_photos::{jpeg, taken},
    support::{SAMPLE, SAMPLE_TRUTH, add, analyse, edited, load, result_table, rows, typed},
};

const PHOTOS: &str = "id,user,taken,lat,lon,title,tags\n\
    1,ana,2024-05-01 20:00,48.85,2.35,Velvet Owls,concert|live\n2,ana,2024-05-01 20:30,48.85,2.35,Velvet Owls,concert|live\n\
    3,Bén,2024-05-01 21:00,48.85,2.35,Velvet Owls,concert|gig\n4,ana,2024-06-01 10:00,45.76,4.84,Fête du vélo,cycling|race\n\
    5,ana,2024-06-01 10:30,45.76,4.84,Fête du vélo,cycling|race\n";

fn key(analysis: &Analysis, id: &str) -> u64 {
    analysis.photos().keys[analysis.photos().ids.iter().position(|own| own == id).unwrap()]
}

/// Each event's ids.
fn groups(analysis: &Analysis) -> Vec<String> {
    let ids = |event| {
        analysis
            .events
            .in_order_of_time(analysis.photos(), event)
            .into_iter()
            .map(|photo| analysis.photos().ids.get(photo))
            .collect()
    };
    (0..analysis.events.list.len() as u32).map(ids).collect()
}

#[test]
fn each_correction_regroups_the_photos_and_can_be_undone_and_redone() {
    let found = analyse(load(PHOTOS), Settings::default());
    let [one, two, four] = ["1", "2", "4"].map(|id| key(&found, id));
    for (edit, expected) in [
        (Edit::Merge { kept: one, other: four }, vec!["12345"]),
        (Edit::SplitFrom(two), vec!["1", "23", "45"]),
        (Edit::SplitOffUser { event: one, user: "Bén".into() }, vec!["12", "3", "45"]),
        (Edit::Move { photos: vec![two], to: Some(four) }, vec!["13", "245"]),
        (Edit::Move { photos: vec![two, four], to: None }, vec!["13", "24", "5"]),
    ] {
        let corrected = edited(&found, [edit]);
        assert_eq!(groups(&corrected), expected);
        assert_eq!(result_table(&edited(&corrected, [Edit::Undo])), result_table(&found));
        assert_eq!(result_table(&edited(&corrected, [Edit::Undo, Edit::Undo, Edit::Redo])), result_table(&corrected));
    }
    assert_eq!(groups(&edited(&found, [Edit::Merge { kept: one, other: four }, Edit::Release(one)])), ["123", "45"]);
}

#[test]
fn corrections_outlast_other_settings_and_more_files_and_are_in_the_table() {
    let found = analyse(load(PHOTOS), Settings::default());
    let (one, three, four) = (key(&found, "1"), key(&found, "3"), key(&found, "4"));
    let edits = [
        Edit::Move { photos: vec![three], to: Some(four) },
        Edit::Rename(one, "=Owls".into()),
        Edit::Retype(one, "other".into()),
    ];
    let mut corrected = edited(&found, edits);
    for settings in [
        Settings { method: Method::CommonSense, ..Settings::default() },
        Settings { grain: Grain(-5.0), ..Settings::default() },
    ] {
        corrected = block_on(corrected.with_settings(settings, &Unwatched)).unwrap();
        assert_eq!(groups(&corrected), ["12", "345"]);
    }
    let more = add(
        &corrected.whole,
        &[("more.csv", "id,user,taken,title\n6,ana,2024-05-01 20:40,Velvet Owls\n7,cy,2025-01-01 10:00,Snow\n")],
    );
    let corrected = typed(&block_on(corrected.with_library(more.unwrap(), &Unwatched)).unwrap());
    assert_eq!(groups(&corrected), ["126", "345", "7"]);
    let table = rows(&result_table(&corrected));
    let cells =
        |row: usize| ["event_name", "event_type", "photo_type", "corrected"].map(|name| table[row][name].as_str());
    assert_eq!((cells(5), cells(6)[3]), (["'=Owls", "other", "other", "yes"], ""));

    let labels = String::from_utf8(export::corrected_labels(corrected.namer(), &corrected.library.pictures)).unwrap();
    let scored =
        block_on(corrected.with_library(add(&corrected.whole, &[("truth.csv", &labels)]).unwrap(), &Unwatched))
            .unwrap();
    let scores = scored.scores(Setting::LabelledOnly).unwrap();
    assert_eq!((scores.photos_scored, scores.events.unwrap().f1, scores.types.unwrap().macro_f1), (6, 1.0, 1.0));
}

#[test]
fn a_corrected_event_does_not_capture_a_larger_cluster() {
    let found = analyse(load(PHOTOS), Settings::default());
    let named = edited(&found, [Edit::Rename(key(&found, "4"), "Ours".into())]);
    let more = (6..9).map(|id| format!("{id},ana,2024-06-01 11:0{id},45.76,4.84,Fête du vélo,cycling|race\n"));
    let library = add(&named.whole, &[("more.csv", &more.fold(PHOTOS.to_owned(), |all, row| all + &row))]).unwrap();
    assert_eq!(groups(&block_on(named.with_library(library, &Unwatched)).unwrap()), ["123", "45", "678"]);
}

#[test]
fn a_correction_of_pictures_outlasts_their_records_arriving_later() {
    let file = [MemoryFile::new("77001.jpg", jpeg(1, &[taken("2024:05:01 20:00:00")]))];
    let library =
        block_on(pipeline::import(&Library::default(), &file, &Default::default(), &Unwatched)).unwrap().library;
    let found = analyse(library, Settings::default());
    let named = edited(&found, [Edit::Rename(key(&found, "77001"), "Ours".into())]);
    let library = add(&named.whole, &[("records.csv", "id,user,taken\n77001,ana,2024-05-01 20:00\n")]).unwrap();
    let joined = edited(&block_on(named.with_library(library, &Unwatched)).unwrap(), [Edit::Undo, Edit::Redo]);
    let table = rows(&result_table(&joined));
    assert_eq!((table.len(), table[0]["user"].as_str(), table[0]["event_name"].as_str()), (1, "ana", "Ours"));
}

#[test]
fn any_run_of_edits_keeps_each_photo_in_one_event_and_undoes_to_the_start() {
    let (found, mut random) = (analyse(load(SAMPLE), Settings::default()), fastrand::Rng::with_seed(3));
    let mut analysis = found.clone();
    for _ in 0..40 {
        let [one, other, third] = [(); 3].map(|()| *random.choice(&found.photos().keys).unwrap());
        let edits = [
            Edit::Merge { kept: one, other },
            Edit::SplitFrom(one),
            Edit::Move { photos: vec![one, third], to: Some(other) },
            Edit::Release(one),
        ];
        let edit = random.choice(edits).unwrap();
        analysis = block_on(analysis.with_edit(edit.clone(), &Unwatched)).unwrap();
        let mut placed = analysis.events.members.items().to_vec();
        placed.sort_unstable();
        assert!(placed.into_iter().eq(found.photos().all()));
        if matches!(edit, Edit::Merge { .. } | Edit::Move { .. }) {
            assert_eq!(analysis.event_with_key(one), analysis.event_with_key(other));
        }
    }
    assert_eq!(result_table(&edited(&analysis, vec![Edit::Undo; 40])), result_table(&found));
}

#[test]
fn an_excluded_user_or_word_leaves_all_events_but_keeps_its_rows() {
    let found = analyse(load(PHOTOS), Settings::default());
    let without =
        edited(&found, [Edit::Exclude(Exclusion::User("BÉN".into())), Edit::Exclude(Exclusion::Word("VELO".into()))]);
    assert_eq!(groups(&without), ["12"]);
    let table = rows(&result_table(&without));
    assert_eq!(
        table.iter().map(|row| format!("{}{}", row["event"], row["corrected"])).collect::<Vec<_>>(),
        ["1", "1", "excluded", "excluded", "excluded"]
    );
    assert_eq!(groups(&edited(&without, [Edit::Include(Exclusion::User("BÉN".into()))])), ["123"]);
    for (exclusion, expected) in [
        (Exclusion::User("zed".into()), "No photo has the user “zed”."),
        (Exclusion::User("ana".into()), "That would exclude every photo."),
    ] {
        assert_eq!(
            block_on(without.with_edit(Edit::Exclude(exclusion), &Unwatched)).err().unwrap().to_string(),
            expected
        );
    }
}

#[test]
fn searches_and_filters_find_their_events() {
    let found = analyse(load(PHOTOS), Settings::default());
    let catalog =
        Catalog::new(edited(&found, [Edit::Rename(key(&found, "1"), "Zoë’s night".into())]), Default::default());
    let june = Some(found.events.list[1].span.unwrap().start / DAY * DAY);
    let text = |text: &str| Filter { text: text.into(), ..Filter::default() };
    for (filter, expected) in [
        (text("FETE velo"), vec![1]),
        (text("owls velo"), vec![]),
        (text("ben"), vec![0]),
        (text("zoe"), vec![0]),
        (text("lyon"), vec![1]),
        (text("sports"), vec![1]),
        (Filter { types: vec!["concert".into()], ..Filter::default() }, vec![0]),
        (Filter { from: june, to: june, ..Filter::default() }, vec![1]),
        (Filter { to: june.map(|day| day - DAY), ..Filter::default() }, vec![0]),
        (Filter { user: "ben".into(), ..Filter::default() }, vec![0]),
        (Filter { least_users: 2, ..Filter::default() }, vec![0]),
        (Filter { least_photos: 4, ..Filter::default() }, vec![]),
        (Filter { town: "par".into(), ..Filter::default() }, vec![0]),
        (Filter { only_corrected: true, ..Filter::default() }, vec![0]),
    ] {
        assert_eq!(
            catalog.listing(&Query { filter: filter.clone(), ..Query::default() }).events,
            expected,
            "{filter:?}"
        );
    }
}

#[test]
fn one_persons_list_has_everything_by_date_and_a_crowds_has_the_likely_events() {
    let table = |user: fn(usize) -> usize| {
        let row = |id: usize| format!("{id},u{},{}-0{}-11 10:00,\n", user(id), 1950 + id / 4, 1 + 2 * (id % 4));
        let gig = |id: usize| format!("g{id},u{},2024-05-01 20:{id:02},Velvet Owls live concert\n", user(id % 3));
        format!("id,user,taken,title\n{}", (0..260).map(row).chain((0..12).map(gig)).collect::<String>())
    };
    let listing = |user| {
        Catalog::new(analyse(load(&table(user)), Settings::default()), Default::default()).listing(&Query::default())
    };
    let (own, crowds) = (listing(|_| 0), listing(|id| id));
    assert!(own.events.iter().copied().eq(0..261) && own.unlikely == 0);
    assert_eq!((crowds.events.as_slice(), crowds.unlikely), ([260].as_slice(), 260));
}

#[test]
fn the_image_shows_each_stage_layout_and_the_errors_against_truth() {
    let truth = "id,event\n1,a\n2,a\n3,b\n4,a\n";
    let analysis = analyse(
        add(&Default::default(), &[("photos.csv", PHOTOS), ("truth.csv", truth)]).unwrap(),
        Settings::default(),
    );
    let dots = |drawing: Drawing| block_on(drawing.dots(&analysis, &Unwatched)).unwrap();
    let usual = Drawing::default();
    assert_eq!(dots(Drawing { layout: Layout::Rank, ..usual }).xs.items(), [1.0, 2.0, 3.0, 4.0, 1.0]);
    assert_eq!(dots(usual).groups(), [0, 0, 1, 1, 0]);
    assert_eq!(dots(Drawing { step: Step::Split, ..usual }).groups(), [0, 0, 2, 2, 1]);
    assert_eq!(
        dots(Drawing { colouring: Colouring::Truth, ..usual }).inks,
        [Ink::SKY, Ink::SKY, Ink::INDIGO, Ink::FAINT, Ink::RED]
    );
    assert_eq!(dots(usual).row_named("BEN"), Some(1));
}

#[test]
fn rows_by_shared_events_and_the_overview_follow_the_sample() {
    let analysis = analyse(
        add(&Default::default(), &[("photos.csv", SAMPLE), ("truth.csv", SAMPLE_TRUTH)]).unwrap(),
        Settings::default(),
    );
    let names = block_on(Drawing { row_order: RowOrder::Name, ..Drawing::default() }.dots(&analysis, &Unwatched))
        .unwrap()
        .row_names;
    assert!(names.iter().map(eventshed::collection::words::run_together).is_sorted());
    let pairs = "user,taken,title\na,2024-01-01 20:00,Owls gig\nb,2024-05-01 10:00,River regatta\nc,2024-01-01 20:10,Owls gig\nd,2024-05-01 10:10,River regatta\n";
    let shared = block_on(
        Drawing { row_order: RowOrder::SharedEvents, ..Drawing::default() }
            .dots(&analyse(load(pairs), Settings::default()), &Unwatched),
    );
    assert_eq!(shared.unwrap().row_names.iter().collect::<String>(), "acbd");

    let all = Vec::from_iter(0..analysis.events.list.len() as u32);
    let trends = Trends::of(&analysis, &all);
    let total = |chart: usize| trends.charts[chart].stacks.iter().flat_map(|stack| &stack.counts).sum::<u32>() as usize;
    assert_eq!((total(0) + trends.off_the_chart, total(2)), (all.len(), all.len()));
    assert!(
        trends
            .series
            .iter()
            .any(|series| series.name.contains("Lantern Festival") && series.editions.iter().flatten().count() >= 3)
    );
}
