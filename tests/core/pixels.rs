//! Types from pixels, alone and with text.

use std::path::Path;

use eventshed::classify::visual::{Pin, Pixels};
use exif::{Field, In, Tag, Value};
use image::{ImageFormat, imageops};

use crate::{
    made_up_photos::*,
    support::{eventshed, folder_with, json, rows, succeeds},
};

/// False after saying that the test is skipped. `make test` fetches it.
fn has_encoder() -> bool {
    let is_there =
        std::env::var_os("EVENTSHED_ENCODER").is_some_and(|folder| Path::new(&folder).join(Pin::FILE).is_file());
    if !is_there {
        eprintln!(
            "{} skipped: EVENTSHED_ENCODER names no image encoder",
            std::thread::current().name().unwrap_or("test")
        );
    }
    is_there
}

/// Fences have stripes that run down, and blinds stripes that run across. `new/` has one of each, unlabelled.
fn labelled(title: impl Fn(u32) -> &'static str) -> tempfile::TempDir {
    let row = |id: u32| format!("{id},{},{},camera{}\n", title(id), ["fence", "non_event"][id as usize % 2], id % 3);
    let folder = folder_with(&[(
        "labels.csv",
        &format!("id,title,event_type,source\n{}", (0..30).map(row).collect::<String>()),
    )]);
    for id in 0..32 {
        let path = format!("{}/{id}.jpg", if id < 30 { "photos" } else { "new" });
        write(folder.path(), &path, &jpeg_of(&stripes(id % 2 == 1, id), &[]));
    }
    folder
}

fn found_types(folder: &Path, arguments: &str) -> Vec<String> {
    rows(&succeeds(folder, arguments))
        .iter()
        .map(|row| format!("{} from {}", row["photo_type"], row["photo_type_from"]))
        .collect()
}

#[test]
fn a_picture_is_the_same_in_every_format_and_however_it_was_turned() {
    let upright = stripes(true, 4);
    let turned =
        |orientation| [Field { tag: Tag::Orientation, ifd_num: In::PRIMARY, value: Value::Short(vec![orientation]) }];
    let expected = Pixels::decode(&encoded(&upright, ImageFormat::Png)).unwrap();
    let files = [
        encoded(&upright, ImageFormat::WebP),
        jpeg_of(&upright, &[]),
        jpeg_of(&imageops::rotate270(&upright), &turned(6)),
        jpeg_of(&imageops::rotate180(&upright), &turned(3)),
        jpeg_of(&imageops::rotate90(&upright), &turned(8)),
        jpeg_of(&imageops::resize(&upright, 2400, 1600, imageops::Triangle), &[]),
    ];
    for (case, file) in files.iter().enumerate() {
        let found = Pixels::decode(file).unwrap();
        let gaps = found
            .rgba()
            .iter()
            .zip(expected.rgba())
            .map(|(found, expected)| usize::from(found[1].abs_diff(expected[1])));
        assert!(gaps.sum::<usize>() < 8 * expected.rgba().len(), "case {case}");
    }
}

#[test]
fn moving_a_folder_of_undated_pictures_changes_neither_the_folds_nor_the_model() {
    let folder = labelled(|_| "");
    let trained = |photos: &str| {
        succeeds(
            folder.path(),
            &format!("train {photos} labels.csv --model visual --out own.model --predictions folds.csv"),
        );
        ["folds.csv", "own.model"].map(|file| std::fs::read(folder.path().join(file)).unwrap())
    };
    let before = trained("photos");
    std::fs::rename(folder.path().join("photos"), folder.path().join("moved")).unwrap();
    assert!(trained("moved") == before);
}

#[test]
fn every_visual_model_can_be_trained_on_own_photos_saved_and_used() {
    let folder = labelled(|_| "");
    for kind in ["visual", "visual-two-step"].into_iter().chain(has_encoder().then_some("default")) {
        let scores = json(folder.path(), &format!("train photos labels.csv --model {kind} --out own.model"));
        assert_eq!(scores["macro_f1"], 1.0, "{kind}");
        assert_eq!(scores["sources"][0]["origins"][2]["photos"], 10);
        assert_eq!(
            found_types(folder.path(), "run new --model own.model"),
            ["fence from pixels", "non_event from pixels"]
        );
    }
}

#[test]
fn a_model_of_both_halves_uses_whichever_a_photo_has() {
    let folder = labelled(|id| ["wooden palings", "kitchen window"][id as usize % 2]);
    write(folder.path(), "new/titles.csv", b"id,user,title\n31,a,kitchen window\n32,b,wooden palings\n");
    for kind in ["composite"].into_iter().chain(has_encoder().then_some("default")) {
        let pairs = &json(folder.path(), &format!("train photos labels.csv --model {kind} --out own.model"))["pairs"];
        assert_eq!((pairs["pairs"].as_u64(), pairs["are_class_matched"].as_bool()), (Some(30), Some(false)));
        let expected = ["non_event from text and pixels", "fence from text", "fence from pixels"];
        assert_eq!(found_types(folder.path(), "run new --model own.model"), expected, "{kind}");
    }
}

#[test]
fn alpha_weighs_the_text_and_borrowed_texts_are_called_so() {
    let folder = labelled(|_| "");
    // These texts say nothing of their type.
    let row = |id: u32| format!("t{id},u{id},same words,{}\n", ["fence", "non_event"][id as usize % 2]);
    write(
        folder.path(),
        "texts.csv",
        format!("id,user,title,event_type\n{}", (0..30).map(row).collect::<String>()).as_bytes(),
    );
    let train = |alpha: &str| format!("train texts.csv photos labels.csv --model composite --alpha {alpha}");
    let [pixels, text] = ["0", "1"].map(|alpha| json(folder.path(), &train(alpha))["macro_f1"].as_f64().unwrap());
    assert!(pixels == 1.0 && text < 0.7, "{pixels}, {text}");
    assert!(succeeds(folder.path(), &train("0.5")).contains("Scores on such pairs are optimistic"));
    for (arguments, expected) in [
        (train("2").as_str(), "α must be from 0 to 1, not 2"),
        ("train texts.csv --model composite", "5 texts and 5 pictures each"),
        ("train texts.csv --model visual", "need 5 photos with a picture each"),
    ] {
        let output = eventshed(folder.path(), arguments);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}

#[test]
fn without_the_pinned_encoder_the_papers_visual_model_stands_in_and_says_so() {
    let folder = labelled(|_| "");
    write(folder.path(), "other/model.safetensors", b"other weights");
    let output = eventshed(folder.path(), "run new --encoder other");
    assert!(String::from_utf8_lossy(&output.stderr).contains("Using the paper’s visual model"), "{output:?}");
    let photo_types =
        |table: &str| rows(table).iter().map(|row| row["photo_type_confidence"].clone()).collect::<Vec<_>>();
    assert_eq!(
        photo_types(str::from_utf8(&output.stdout).unwrap()),
        photo_types(&succeeds(folder.path(), "run new --model visual"))
    );
}

#[test]
fn a_model_of_version_2_still_gives_its_answers() {
    let folder = labelled(|_| "");
    write(folder.path(), "new/titles.csv", b"id,user,title\n32,b,kitchen window\n");
    for kind in ["composite"].into_iter().chain(has_encoder().then_some("default")) {
        let model = format!("{}/tests/fixtures/version-2-{kind}.model", env!("CARGO_MANIFEST_DIR"));
        let expected = ["non_event from text", "fence from pixels", "non_event from pixels"];
        assert_eq!(found_types(folder.path(), &format!("run new --model {model}")), expected, "{kind}");
    }
}
