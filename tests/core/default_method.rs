use eventshed::cluster::{Grain, Settings, clues::Doubt};

use crate::{
    story::{BRISTOL, FLORENCE, LEEDS, Outing, ROME, Story, festival, north_of, outing},
    support::{SAMPLE, analyse, load, result_table},
};

fn with_two_editions(more: impl IntoIterator<Item = Outing>) -> Story {
    Story::of([festival(2022), festival(2023)].concat().into_iter().chain(more))
}

fn last_doubt(story: &Story) -> Option<Doubt> {
    *story.analysis.events.clustering.doubts.last().unwrap()
}

fn gig(event: &str, users: &[&str], day: &str, place: (f64, f64), tags: &str) -> Vec<Outing> {
    let visit = |(index, user)| outing(event, user, format!("{day} 20:{index}0")).at(place).tagged(tags);
    users.iter().enumerate().map(visit).collect()
}

#[test]
fn a_festival_is_one_event_and_next_years_is_another() {
    with_two_editions([]).assert_found();
}

#[test]
fn two_events_in_one_city_on_one_evening_stay_apart() {
    for kilometres in [0.5, 1.0, 3.0] {
        for (owls, choir) in [(&["ana", "ben"][..], &["cy", "dee"][..]), (&["ana"], &["cy"])] {
            let one = gig("owls", owls, "2023-03-10", BRISTOL, "velvet owls|concert|live|music|bristol");
            let other = gig(
                "choir",
                choir,
                "2023-03-10",
                north_of(BRISTOL, kilometres),
                "quarry choir|concert|live|music|bristol",
            );
            Story::of([one, other].concat()).assert_found();
        }
    }
}

#[test]
fn one_bands_concerts_in_two_cities_on_consecutive_nights_stay_apart_even_for_one_fan() {
    let tags = "velvet owls|concert|tour";
    let tour = [
        gig("first", &["ana", "ben"], "2023-03-10", BRISTOL, tags),
        gig("second", &["ana", "cy"], "2023-03-11", LEEDS, tags),
    ];
    let without_place = outing("second", "dee", "2023-03-11 20:30").tagged(tags);
    Story::of(tour.concat().into_iter().chain([without_place])).assert_found();
}

#[test]
fn without_places_own_names_and_the_names_of_cities_keep_events_apart() {
    let at = |event: &str, user, taken, tags| outing(event, user, taken).tagged(tags);
    Story::of([
        at("a", "ana", "2023-03-10 20:00", "velvetowls|concert|live"),
        at("b", "ben", "2023-03-10 20:00", "quarrychoir|concert|live"),
    ])
    .assert_found();
    Story::of([
        at("a", "ana", "2023-03-10 20:00", "velvetowls|london"),
        at("b", "ana", "2023-03-11 20:00", "velvetowls|manchester"),
    ])
    .assert_found();
}

#[test]
fn different_bands_on_consecutive_nights_are_apart_in_a_hall_but_together_at_a_festival() {
    let bands = ["velvetowls", "quarrychoir", "paperkestrels", "mossfield", "tinlanterns"];
    let hall = ["01-10", "03-10", "03-11", "06-02", "10-20"].into_iter().zip(bands);
    Story::of(hall.flat_map(|(day, band)| {
        gig(band, &["ana", "ben"], &format!("2023-{day}"), BRISTOL, &format!("{band}|wexhall|concert"))
    }))
    .assert_found();
    let field = ["07-14", "07-15", "07-16"].into_iter().zip(bands);
    Story::of(field.flat_map(|(day, band)| {
        gig("festival", &["ana", "ben"], &format!("2023-{day}"), BRISTOL, &format!("{band}|wexfest|concert"))
    }))
    .assert_found();
}

#[test]
fn a_bands_return_to_one_hall_is_not_taken_for_a_wrong_date() {
    let night = |month| {
        gig(month, &["ana"], &format!("2023-{month}-17"), BRISTOL, "velvetowls|wexhall")
            .remove(0)
            .uploaded(format!("2023-{month}-19 10:00"))
    };
    assert_eq!(last_doubt(&Story::of([night("01"), night("03")]).assert_found()), None);
}

#[test]
fn any_wrong_date_gives_way_to_upload_time_and_words_but_a_real_new_year_stands() {
    for wrong in ["2000-03-04 10:00", "2023-01-01 00:20", "2023-02-10 20:00", "2020-03-10 20:00"] {
        let off = outing("owls", "cy", wrong).at(BRISTOL).tagged("velvet owls|concert").uploaded("2023-03-12 12:00");
        Story::of(gig("owls", &["ana", "ben"], "2023-03-10", BRISTOL, "velvet owls|concert").into_iter().chain([off]))
            .assert_found();
    }
    let party = outing("party", "ana", "2009-12-31 23:30").photos(10).uploaded("2011-02-05 10:00");
    assert_eq!(last_doubt(&Story::of([party]).assert_found()), None);
}

#[test]
fn a_library_that_never_leaves_home_has_no_trip() {
    Story::of((1..20).step_by(2).map(|day| outing(day, "me", format!("2023-03-{day:02} 12:00")).at(BRISTOL)))
        .assert_found();
}

#[test]
fn the_same_tags_on_one_day_in_cities_far_apart_stay_apart() {
    let tags = "climate strike|march|banners";
    Story::of(
        [
            gig("west", &["ana", "ben"], "2023-09-15", BRISTOL, tags),
            gig("south", &["cy", "dee"], "2023-09-15", ROME, tags),
        ]
        .concat(),
    )
    .assert_found();
}

#[test]
fn a_landmark_photographed_over_years_never_becomes_one_event() {
    for (users, one_upload) in [(12, false), (1, false), (1, true)] {
        let visits = (0..24).map(|visit| {
            let day = format!("{}-{:02}-{:02}", 2018 + visit / 6, 1 + visit % 6 * 2, 3 + visit);
            let uploaded = if one_upload { "2021-12-01 10:00".to_owned() } else { format!("{day} 22:00") };
            let photos = outing(visit, format!("tourist{}", visit % users), format!("{day} 11:00")).uploaded(uploaded);
            photos.at(BRISTOL).titled("Wexcombe Tower").tagged("wexcombe tower|architecture")
        });
        Story::of(visits).assert_found();
    }
}

#[test]
fn someone_who_posts_daily_does_not_chain_months_together() {
    let days = jiff::civil::date(2023, 1, 1).series(jiff::Span::new().days(1)).take(120);
    let story = Story::of(days.map(|day| {
        outing(day, "ana", format!("{day} 08:30")).at(BRISTOL).tagged("project365|dailyjo|coffee").photos(1)
    }));
    assert!(story.analysis.events.members.iter().all(|days| days.len() <= 7));
}

#[test]
fn a_reset_clock_does_not_split_an_event_and_its_date_is_flagged_not_rewritten() {
    for reset in ["1980-01-01 00:00", "2000-01-01 03:00", "2008-01-01 00:10"] {
        for user in ["fan0", "newcomer"] {
            let late = outing("festival 2023", user, reset)
                .at(BRISTOL)
                .tagged("lanternfest|night")
                .uploaded("2023-12-10 13:00");
            let story = with_two_editions([late]).assert_found();
            assert_eq!(last_doubt(&story), Some(Doubt::ResetClock));
            assert!(result_table(&story.analysis).contains(&format!("{user},{reset}:00,")));
        }
    }
}

#[test]
fn two_events_on_one_reset_clock_are_told_apart() {
    let reset = |event: &str, tags, uploaded| outing(event, "ana", "2000-01-01 00:00").tagged(tags).uploaded(uploaded);
    Story::of([
        reset("owls", "velvet owls|concert", "2023-03-11 10:00"),
        reset("race", "fell race|running", "2023-06-02 10:00"),
    ])
    .assert_found();
}

#[test]
fn a_clock_that_is_wrong_by_hours_does_not_split_an_event() {
    for wrong in ["2023-03-10 11:00", "2023-03-11 08:15"] {
        let off = outing("owls", "cy", wrong).at(BRISTOL).tagged("velvet owls|gig").uploaded("2023-03-11 12:00");
        Story::of(gig("owls", &["ana", "ben"], "2023-03-10", BRISTOL, "velvet owls|concert").into_iter().chain([off]))
            .assert_found();
    }
}

#[test]
fn a_camera_that_is_a_year_off_joins_the_right_edition_and_only_that() {
    let cases = [
        ("festival 2023", "2022-12-08 19:00", "2023-12-10 09:00", "lanternfest|night"),
        ("festival 2023", "2022-12-08 19:00", "", "lanternfest|2023"),
        ("festival 2022", "2023-12-08 19:00", "2022-12-10 09:00", "lanternfest|night"),
    ];
    for (edition, taken, uploaded, tags) in cases {
        let story = with_two_editions([outing(edition, "off", taken).at(BRISTOL).tagged(tags).uploaded(uploaded)])
            .assert_found();
        assert!(last_doubt(&story).is_some());
    }
    // This user was at both editions, and the wrong dates fall among the right ones of the first.
    let regular = outing("festival 2023", "fan2", "2022-12-08 19:04")
        .at(BRISTOL)
        .tagged("lanternfest|parade")
        .uploaded("2023-12-12 12:00");
    assert_eq!(last_doubt(&with_two_editions([regular]).assert_found()), Some(Doubt::WrongYear));
    let late_upload = outing("festival 2022", "slow", "2022-12-08 19:00")
        .at(BRISTOL)
        .tagged("lanternfest|2022")
        .uploaded("2023-12-10 09:00");
    assert_eq!(last_doubt(&with_two_editions([late_upload]).assert_found()), None);
}

#[test]
fn photos_without_a_place_words_or_a_date_join_where_the_evidence_is_there() {
    let edition = |user, taken| outing("festival 2023", user, taken);
    with_two_editions([
        edition("no place", "2023-12-08 19:00").tagged("lanternfest"),
        edition("no words", "2023-12-08 17:10").at(BRISTOL),
        edition("fan1", "2023-12-09 19:30"),
        edition("no date", "").tagged("lanternfest").uploaded("2023-12-11 10:00"),
        edition("no time at all", "").tagged("lanternfest|2023"),
        outing("nothing to go on", "stranger", "2023-12-08 12:00"),
    ])
    .assert_found();
}

#[test]
fn dates_given_only_to_the_day_work() {
    let on = |event: &str, user, day, place, tags| outing(event, user, day).at(place).tagged(tags);
    Story::of([
        on("fair", "ana", "2023-05-06", BRISTOL, "kite fair"),
        on("fair", "ben", "2023-05-06", BRISTOL, "kite fair|wind"),
        on("fair", "ben", "2023-05-07", BRISTOL, "kite fair|wind"),
        on("owls", "ana", "2023-05-06", north_of(BRISTOL, 5.0), "velvet owls|concert"),
        on("owls", "cy", "2023-05-06 21:00", north_of(BRISTOL, 5.0), "velvet owls"),
        on("next fair", "ana", "2024-05-04", BRISTOL, "kite fair"),
    ])
    .assert_found();
}

#[test]
fn one_persons_library_of_times_and_places_falls_into_outings_and_trips() {
    let at = |event: &str, time: &str, place| outing(event, "me", format!("2023-{time}")).at(place);
    Story::of([
        at("park", "04-01 10:00", BRISTOL),
        at("park", "04-01 12:30", north_of(BRISTOL, 1.0)),
        at("next day", "04-02 15:00", BRISTOL),
        at("hike", "04-22 09:00", north_of(BRISTOL, 20.0)),
        at("hike", "04-22 12:00", north_of(BRISTOL, 27.0)),
        at("hike", "04-22 15:00", north_of(BRISTOL, 35.0)),
        at("italy", "06-10 15:00", ROME),
        at("italy", "06-11 10:00", ROME),
        outing("italy", "me", "2023-06-12 12:00"),
        at("italy", "06-13 18:00", FLORENCE),
        at("italy", "06-15 09:00", FLORENCE),
        at("home again", "06-16 19:00", BRISTOL),
        at("leeds", "08-05 11:00", LEEDS),
        at("leeds", "08-06 11:00", LEEDS),
        at("birthday", "09-01 22:00", BRISTOL),
        at("birthday", "09-02 00:30", BRISTOL),
    ])
    .assert_found();
}

#[test]
fn an_empty_user_cell_is_unknown_but_a_file_without_users_is_one_persons() {
    let afternoon = |user, second: &str| {
        [outing("a", user, "2023-04-01 14:00").photos(1), outing(second, user, "2023-04-01 14:20").photos(1)]
    };
    Story::of(afternoon("", "b")).assert_found();
    Story::of(afternoon("me", "a")).assert_found();
    let anonymous = [
        gig("owls", &["", ""], "2023-03-10", BRISTOL, "velvet owls"),
        gig("choir", &[""], "2023-03-10", LEEDS, "quarry choir"),
    ];
    Story::of(anonymous.concat()).assert_found();
}

#[test]
fn the_grain_runs_from_more_events_to_fewer() {
    let count =
        |grain| analyse(load(SAMPLE), Settings { grain: Grain(grain), ..Settings::default() }).events.list.len();
    assert!(count(-5.0) > count(0.0) && count(0.0) > count(5.0));
}
