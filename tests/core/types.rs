use crate::support::{Row, eventshed, folder_with, json, rows, succeeds};

/// One photo for each title, each by another user in another year.
fn classify(titles: &[&str], options: &str) -> Vec<Row> {
    let table: String =
        titles.iter().zip(1900..).map(|(title, year)| format!("u{year},{year}-05-05 12:00,{title}\n")).collect();
    rows(&succeeds(
        folder_with(&[("photos.csv", &format!("user,taken,title\n{table}"))]).path(),
        format!("run photos.csv {options}").trim(),
    ))
}

fn labelled(count: usize) -> String {
    let row = |id: usize| format!("{id},u{},{}\n", id / 2, ["cello sonata,music", "muddy boots,hike"][id % 2]);
    format!("id,user,title,event_type\n{}", (0..count).map(row).collect::<String>())
}

#[test]
fn the_default_model_knows_every_type_in_five_languages() {
    let titles = [
        (
            "concert",
            "The band live on stage|Le groupe en concert|Concierto de rock|Konzert im Park|Cantante dal vivo in concerto",
        ),
        (
            "conference",
            "Keynote speaker|Colloque sur l'énergie|Ponencia en el congreso|Vortrag auf der Tagung|Relatori al convegno",
        ),
        (
            "exhibition",
            "Exhibition at the gallery|Vernissage de l'exposition|Exposición de pintura|Ausstellung im Kunsthaus|Mostra in galleria",
        ),
        (
            "fashion",
            "Catwalk at fashion week|Défilé de mode|Pasarela de moda|Modenschau auf dem Laufsteg|Sfilata di moda",
        ),
        (
            "protest",
            "Protesters on strike|Manif contre la réforme|Huelga general|Kundgebung der Gewerkschaft|Corteo e sciopero",
        ),
        ("sports", "Rugby cup final|Championnat de natation|Partido de baloncesto|Fussball Turnier|Partita di calcio"),
        (
            "theater_dance",
            "Ballet dancers in rehearsal|Spectacle de danse|Obra de teatro|Schauspiel im Theater|Balletto a teatro",
        ),
        ("other", "Carnival parade|Feu d'artifice de la fête|Cabalgata y fiestas|Karneval Umzug|Festa di carnevale"),
        (
            "non_event",
            "Sunset over the lake|Façade de l'église|Puente sobre el río|Burg und Landschaft|Tramonto sul fiume",
        ),
    ];
    let (expected, titles): (Vec<&str>, Vec<&str>) =
        titles.iter().flat_map(|&(class, all)| all.split('|').map(move |title| (class, title))).unzip();
    let found = classify(&titles, "");
    let wrong = titles.iter().zip(expected).zip(&found).filter(|((_, class), row)| row["event_type"] != *class);
    assert_eq!(wrong.map(|((title, _), row)| (*title, row["event_type"].as_str())).collect::<Vec<_>>(), []);
}

#[test]
fn a_type_comes_with_its_confidence_and_the_words_that_decided_it() {
    let found = classify(&["Marathon runners by the harbour", "A wet afternoon match"], "");
    assert!(found[0]["event_type_words"].starts_with("marathon") && !found[0]["event_type_words"].contains("harbour"));
    let confidence = |row: &Row| row["event_type_confidence"].parse::<f32>().unwrap();
    assert!(
        1.0 >= confidence(&found[0]) && confidence(&found[0]) > confidence(&found[1]) && confidence(&found[1]) > 0.0
    );
}

#[test]
fn without_usable_text_every_model_says_unknown() {
    for model in ["default", "text", "text-ontology"] {
        let found =
            classify(&["", "IMG_1234.JPG", "Nikon D800", "concert live music gig"], &format!("--model {model}"));
        let answers: Vec<_> =
            found.iter().map(|row| (row["event_type"].as_str(), row["photo_type_confidence"].is_empty())).collect();
        assert_eq!(answers, [("", true), ("", true), ("", true), ("concert", false)], "{model}");
    }
}

#[test]
fn a_photo_without_text_has_the_type_of_its_event() {
    let folder =
        folder_with(&[("photos.csv", "taken,title\n2024-05-01 20:00,Jazz concert\n2024-05-01 20:05,IMG_0002\n")]);
    assert_eq!(rows(&succeeds(folder.path(), "run photos.csv"))[1]["photo_type"], "concert");
}

#[test]
fn every_kind_of_model_can_be_trained_on_own_types_saved_and_used() {
    let folder = folder_with(&[("labelled.csv", &labelled(40)), ("new.csv", "user,title\nx,boots\n")]);
    for kind in ["default", "text", "text-ontology"] {
        assert_eq!(json(folder.path(), &format!("train labelled.csv --model {kind} --out own.model"))["macro_f1"], 1.0);
        assert_eq!(rows(&succeeds(folder.path(), "run new.csv --model own.model"))[0]["photo_type"], "hike");
    }
}

#[test]
fn a_model_does_not_depend_on_the_order_of_its_examples() {
    let forward = labelled(40).replace("7,u3,muddy", "7,u3,wet socks and").replace("12,u6,cello", "12,u6,viola");
    let mut lines: Vec<&str> = forward.lines().collect();
    lines[1..].reverse();
    let folder = folder_with(&[("a.csv", &forward), ("b.csv", &lines.join("\n"))]);
    let [one, other] = ["a", "b"].map(|name| {
        succeeds(folder.path(), &format!("train {name}.csv --out {name}.model"));
        std::fs::read(folder.path().join(format!("{name}.model"))).unwrap()
    });
    assert!(one == other);
}

#[test]
fn folds_keep_a_user_together_so_that_a_users_own_words_teach_nothing() {
    let own_word = |user: usize| {
        String::from_iter(
            eventshed::collection::hash(&[user as u8], 0).to_le_bytes().map(|byte| char::from(b'a' + byte % 26)),
        )
    };
    let table: String =
        (0..400).map(|id| format!("{id},u{0},{1},t{2}\n", id / 10, own_word(id / 10), id / 10 % 2)).collect();
    let folds: String = (0..400).map(|id| format!("{id},{}\n", id % 3)).collect();
    let folder = folder_with(&[
        ("labelled.csv", &format!("id,user,title,event_type\n{table}")),
        ("folds.csv", &format!("id,fold\n{folds}")),
    ]);
    assert!(json(folder.path(), "train labelled.csv")["macro_f1"].as_f64().unwrap() < 0.7);
    assert_eq!(json(folder.path(), "train labelled.csv --folds folds.csv --predictions oof.csv")["macro_f1"], 1.0);
    let predictions = rows(&std::fs::read_to_string(folder.path().join("oof.csv")).unwrap());
    assert_eq!((predictions.len(), predictions[5]["id"].as_str(), predictions[5]["fold"].as_str()), (400, "5", "2"));
    assert_eq!(json(folder.path(), "score labelled.csv oof.csv")["macro_f1"], 1.0);
}

#[test]
fn training_takes_each_files_own_labels_and_never_an_earlier_result() {
    let other = labelled(40)
        .replace(",u", ",v")
        .replace(",vser", ",user")
        .replace("cello sonata,music", "wedding cake,party")
        .replace("muddy boots,hike", "deep snow,ski");
    let folder = folder_with(&[("a.csv", &labelled(40)), ("b.csv", &other)]);
    succeeds(folder.path(), "run a.csv --out a-result.csv");
    let scores = json(folder.path(), "train .");
    assert_eq!(scores["per_class"].as_object().unwrap().keys().collect::<Vec<_>>(), ["hike", "music", "party", "ski"]);
    assert_eq!(scores["macro_f1"], 1.0);
}

#[test]
fn too_few_examples_one_class_and_a_damaged_model_each_get_their_message() {
    let files = [
        ("few.csv", labelled(6)),
        ("one.csv", labelled(40).replace("hike", "music")),
        ("none.csv", "user,title\na,b\n".into()),
        ("files.csv", labelled(40).replace("cello sonata", "IMG_1234")),
        (
            "day.csv",
            format!(
                "taken,title,event_type\n{}",
                "2024-01-01 10:00,cello,music\n2024-01-01 11:00,boots,hike\n".repeat(9)
            ),
        ),
        ("split.csv", "0,a\n1,b\n".into()),
        ("good.csv", labelled(40)),
    ];
    let folder = folder_with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let model = include_bytes!("../fixtures/version-1.model");
    let changed = |at: usize, byte: u8| [&model[..at], &[byte], &model[at + 1..]].concat();
    for (name, bytes) in [
        ("cut", model[..model.len() - 9].to_vec()),
        ("flipped", changed(400, !model[400])),
        ("newer", changed(16, 200)),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let cases = [
        (
            "train few.csv",
            "too few examples: at least two types need 5 photos with text each, but there are 3 of “hike”, 3 of “music”",
        ),
        ("train files.csv", "0 of “music”"),
        ("train day.csv", "too few examples to test on: folds are by day"),
        ("train good.csv --folds split.csv", "split.csv: it needs a header with the columns id and fold"),
        ("train good.csv --out same --predictions same", "same: two outputs have this name"),
        ("run none.csv --model cut --out cut", "cut: it is both an input and the output"),
        ("train one.csv", "every labelled photo has the type “music”"),
        ("train none.csv", "no photo has a type to learn from"),
        ("run none.csv --model cut", "cut: the model is damaged or cut short"),
        ("run none.csv --model flipped", "flipped: the model is damaged or cut short"),
        ("run none.csv --model newer", "newer: the model has format version 200, which needs a newer eventshed"),
    ];
    for (arguments, expected) in cases {
        let output = eventshed(folder.path(), arguments);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}

#[test]
fn a_model_of_version_1_still_gives_its_answers() {
    let found = classify(
        &["cello", "boots"],
        concat!("--model ", env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.model"),
    );
    assert_eq!(
        [0, 1].map(|row| (found[row]["photo_type"].as_str(), found[row]["event_type_words"].as_str())),
        [("music", "cello"), ("hike", "boots")]
    );
}
