use eventshed::{
    cluster::{Method, Settings},
    collection::YEAR,
    evaluate,
    import::{Library, Role},
    progress::Unwatched,
    score::Setting,
};
use futures::executor::block_on;

use crate::{
    story::{BRISTOL, LEEDS, ROME, Story, festival, north_of, outing},
    support::{SAMPLE, SAMPLE_TRUTH, add, analyse, load, result_table},
};

#[test]
fn an_event_is_named_by_its_words_else_its_album_else_its_town_and_date() {
    let on = |event: &str, month: u32| outing(event, "ana", format!("2023-{month:02}-10 12:00")).at(ROME);
    let story = Story::of([
        on("titled", 1).titled("20230110 03 Velvet Owls - DSC_0042.jpg").tagged("nikon|concert|velvetowls"),
        on("tagged", 3).tagged("canon|eos|5d|kite fair|rome"),
        on("album", 5).tagged("nikon|d800").in_album("Pictures/Gran's 90th"),
        on("plain", 7).titled("OLYMPUS DIGITAL CAMERA").in_album("DCIM/100CANON"),
        outing("bare", "ana", "2023-09-10 12:00"),
    ]);
    let namer = story.analysis.namer();
    let names = ["titled", "tagged", "album", "plain", "bare"].map(|event| namer.name(story.event(event)));
    assert_eq!(names, ["Velvet Owls", "Kite Fair", "Gran's 90th", "Rome, 10 Jul 2023", "10 Sep 2023"]);
    assert_eq!(namer.keywords(story.event("tagged")).iter().filter(|word| word.contains("kite")).count(), 1);
    assert_eq!(
        (namer.town(story.event("tagged")), namer.keywords(story.event("album")).contains(&"nikon")),
        (Some("Rome"), false)
    );
}

#[test]
fn a_number_is_part_of_a_name_only_if_titles_repeat_it() {
    let name = |titles: [&str; 9]| {
        let rows = titles.iter().enumerate().map(|(id, title)| format!("{id},ana,2023-03-10 20:0{id},{title},owls\n"));
        let library = crate::support::load(&format!("id,user,taken,title,tags\n{}", rows.collect::<String>()));
        crate::support::analyse(library, Default::default()).namer().name(0)
    };
    assert_eq!(name(["Velvet Owls 15"; 9]), "Velvet Owls 15");
    assert_eq!(name(["Velvet Owls 15", "Velvet Owls 16", "", "", "", "", "", "", ""]), "Velvet Owls");
}

#[test]
fn an_event_of_mostly_wrong_dates_shows_its_plausible_ones() {
    let race = |taken| outing("race", "ana", taken).tagged("fell race").uploaded("2023-06-05 10:00");
    let story = Story::of([race("2000-01-01 00:00").photos(40), race("2023-06-03 10:00").photos(3)]).assert_found();
    assert_eq!(story.analysis.events.list[0].span.unwrap().to_string(), "3 Jun 2023");
    let event = &Story::of([race("2000-01-01 00:00")]).analysis.events.list[0].clone();
    assert_eq!((event.span.unwrap().to_string().as_str(), event.is_dated_by_upload), ("5 Jun 2023", true));
}

fn tourists() -> impl Iterator<Item = crate::story::Outing> {
    let visit = |visit: u32| {
        outing("tower", format!("tourist{visit}"), format!("{}-{:02}-15 11:00", 2021 + visit / 12, 1 + visit % 12))
    };
    (0..36).map(move |number| visit(number).at(LEEDS).tagged("wexcombe tower"))
}

#[test]
fn a_festival_is_more_notable_than_an_untagged_batch_and_that_more_than_a_landmark() {
    let batch = outing("batch", "keen", "2022-03-05 08:00").at(ROME).photos(100);
    let story = Story::of(festival(2023).into_iter().chain([batch]).chain(tourists()));
    let [festival, batch, tower] = ["festival 2023", "batch", "tower"]
        .map(|event| story.analysis.events.list[story.event(event) as usize].notability);
    assert!(festival > batch && batch > tower, "{festival} {batch} {tower}");
}

#[test]
fn editions_are_a_series_but_a_namesake_elsewhere_and_a_landmark_are_not() {
    let namesake = outing("namesake", "far", "2020-12-08 19:00").at(ROME).tagged("lanternfest");
    let story = Story::of(
        [festival(2019), festival(2022), festival(2023)].concat().into_iter().chain([namesake]).chain(tourists()),
    );
    let editions = ["festival 2019", "festival 2022", "festival 2023"].map(|event| story.event(event));
    assert_eq!(story.analysis.events.series.iter().collect::<Vec<_>>(), [editions]);
    let table = result_table(&story.analysis);
    let mut rows =
        csv::Reader::from_reader(table.as_bytes()).into_deserialize::<std::collections::HashMap<String, String>>();
    let first = rows.next().unwrap().unwrap();
    assert_eq!([&first["series"], &first["series_name"], &first["town"]], ["1", "Lantern Fest", "Bristol"]);
    assert_eq!(rows.last().unwrap().unwrap()["series"], "");
}

#[test]
fn joins_and_refusals_are_explained_with_their_figures() {
    let gig = |event: &str, user, taken, place| outing(event, user, taken).at(place).tagged("velvetowls");
    let story = Story::of([
        gig("west", "ana", "2023-03-10 20:00", BRISTOL).photos(9),
        gig("west", "ben", "2023-03-10 21:34", north_of(BRISTOL, 0.2)),
        gig("north", "ana", "2023-03-11 20:00", LEEDS),
    ]);
    let explainer = story.analysis.explainer();
    let joins: Vec<_> = explainer.joins(&story.analysis.events.clustering.joins, 0).collect();
    assert_eq!((joins.len(), joins[0].0.as_str()), (1, "6 photos, the first by ben on 10 Mar 2023, joined 9 others"));
    assert!(
        joins[0].1.starts_with(
            "They are 30 min apart, lie 200 m from each other and share “velvetowls” (word match 100%). Odds"
        ),
        "{joins:?}"
    );
    assert_eq!(explainer.neighbours(0), [1]);
    assert!(explainer.why_apart(0, 1).contains("lie 270 km from each other"), "{}", explainer.why_apart(0, 1));

    let paper = block_on(
        story.analysis.with_settings(Settings { method: Method::SplitMerge, ..Settings::default() }, &Unwatched),
    )
    .unwrap();
    assert!(
        paper
            .explainer()
            .joins(&paper.events.clustering.joins, 0)
            .next()
            .unwrap()
            .1
            .contains("(limit 48 h), come within 1 km, and have a Jaccard index of")
    );
}

#[test]
fn every_merge_of_every_method_keeps_its_reason_and_no_edition_spans_a_year() {
    for method in Method::ALL {
        let analysis = analyse(load(SAMPLE), Settings { method, ..Settings::default() });
        let (events, explainer) = (&analysis.events, analysis.explainer());
        for (number, event) in (0..).zip(&events.list) {
            assert!(
                explainer.joins(&analysis.events.clustering.joins, number).len() as u32 + 1 >= event.users,
                "{method:?}, event {number}"
            );
            assert!(method != Method::Default || event.span.unwrap().length() < YEAR / 12);
        }
    }
}

#[test]
fn tuning_finds_a_better_setting_and_the_comparison_lists_all_contenders() {
    let all_in_one: String =
        SAMPLE.lines().skip(1).map(|row| format!("{} 1\n", row.split(',').next().unwrap())).collect();
    let files =
        [("photos", SAMPLE), ("truth", SAMPLE_TRUTH), ("lump", &all_in_one), ("short", "sample-1 1\nsample-2 1\n")];
    let mut library = add(&Library::default(), &files).unwrap();
    (1..3).for_each(|file| library.set_role(file, Role::Submission));
    let mut settings = Settings { method: Method::SplitMerge, ..Settings::default() };
    settings.thresholds.similarity = 0.9;
    let analysis = analyse(library, settings);

    let tuning = block_on(evaluate::tune(&analysis, Setting::LabelledOnly, &Unwatched)).unwrap();
    let tuned = block_on(analysis.with_settings(tuning.best, &Unwatched)).unwrap();
    assert_eq!(tuned.scores(Setting::LabelledOnly).unwrap().events.unwrap().f1, tuning.f1);
    assert!(
        tuning.f1 > tuning.f1_before + 0.2
            && tuning.curves.iter().flat_map(|curve| &curve.points).all(|point| point.1 <= tuning.f1)
    );

    let contenders = block_on(evaluate::compare(&analysis, Setting::LabelledOnly, &Unwatched)).unwrap();
    assert_eq!(
        contenders.iter().map(|of| of.scores.is_ok()).collect::<Vec<_>>(),
        [true, true, true, true, true, true, false]
    );
    let (shown, lump) = (&contenders[1], &contenders[5]);
    assert!(shown.is_shown && shown.over_split[0].name.starts_with("harbour-lantern-festival"));
    assert_eq!(
        (lump.scores.clone().unwrap().recall, lump.over_merged[0].photos, lump.over_split.len()),
        (1.0, analysis.photos().len(), 0)
    );
}
