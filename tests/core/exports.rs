//! Each export, read by a reader that is not ours.

use serde_json::Value;

use crate::support::{SAMPLE, eventshed, folder_with, json, rows, succeeds};

const PHOTOS: &str = "id,user,taken,lat,lon,title\n\
    0071234567890123456,=cmd|<b>\u{1},2024-05-01 20:00,48.85,-2.35,@Véloce & sons\n2,ana,2025-01-01 10:00,,,Snow\n";

fn export(photos: &str, format: &str) -> String {
    succeeds(folder_with(&[("photos.csv", photos)]).path(), &format!("run photos.csv --format {format}"))
}

#[test]
fn tables_for_spreadsheets_are_marked_as_utf_8_and_guard_formulas_and_long_ids() {
    let (photos, events) = (export(PHOTOS, "spreadsheet"), export(PHOTOS, "events"));
    assert!(photos.starts_with("\u{feff}id,") && events.starts_with("\u{feff}event,"));
    assert_eq!(["id", "user"].map(|name| rows(&photos)[0][name].clone()), ["'0071234567890123456", "'=cmd|<b>\u{1}"]);
    assert_eq!(
        ["event", "start", "lon", "photos"].map(|name| rows(&events)[0][name].clone()),
        ["1", "2024-05-01 20:00:00", "-2.35", "1"]
    );
    assert_eq!(rows(&export(&photos, "photos"))[0]["id"], "0071234567890123456");
    assert!(
        rows(&events).iter().flat_map(|row| [&row["name"], &row["keywords"]]).all(|text| !text.starts_with(['=', '@']))
    );
}

#[test]
fn json_and_geojson_hold_the_events_of_the_table() {
    let table = rows(&export(SAMPLE, "photos"));
    let [all, map] = ["json", "geojson"].map(|format| serde_json::from_str::<Value>(&export(SAMPLE, format)).unwrap());
    let events = all["events"].as_array().unwrap();
    assert_eq!(events.iter().map(|event| event["photos"].as_array().unwrap().len()).sum::<usize>(), table.len());
    for row in &table {
        let number: usize = row["event"].parse().unwrap();
        assert!(events[number - 1]["photos"].as_array().unwrap().iter().any(|photo| photo["id"] == row["id"]));
        assert_eq!(map["features"][number - 1]["properties"]["name"], row["event_name"]);
    }
    let small: Value = serde_json::from_str(&export(PHOTOS, "geojson")).unwrap();
    assert_eq!(
        [0, 1].map(|at| small["features"][at]["geometry"].to_string()),
        [r#"{"coordinates":[-2.35,48.85],"type":"Point"}"#, "null"]
    );
}

#[test]
fn a_submission_scores_as_the_table_does_and_refuses_an_id_with_a_space() {
    let folder =
        folder_with(&[("photos.csv", SAMPLE), ("spaced.csv", "id,taken\na b,2024-01-01\n"), ("old.txt", "kept")]);
    succeeds(folder.path(), "run photos.csv --out table.csv --export sed=run.txt");
    assert_eq!(json(folder.path(), "score table.csv run.txt")["f1"], 1.0);
    assert_eq!(export(PHOTOS, "sed"), "0071234567890123456 1\n2 2\n");
    assert!(
        String::from_utf8_lossy(&eventshed(folder.path(), "run spaced.csv --format sed --out old.txt").stderr)
            .contains("cannot hold the id \"a b\"")
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("old.txt")).unwrap(), "kept");
}

#[test]
fn figures_are_well_formed_svg_with_users_text_as_text_and_png_with_labels() {
    let texts = |svg: &str| {
        roxmltree::Document::parse(svg)
            .unwrap()
            .descendants()
            .filter_map(|node| Some(node.text()?.trim().to_owned()))
            .collect::<Vec<_>>()
    };
    assert!(texts(&export(PHOTOS, "image-svg")).contains(&"=cmd|<b>".to_owned()));
    assert!(
        ["Events a month, by type", "Concert"]
            .iter()
            .all(|&text| texts(&export(SAMPLE, "charts-svg")).contains(&text.to_owned()))
    );
    let folder = folder_with(&[("photos.csv", SAMPLE)]);
    for format in ["image-png", "charts-png"] {
        let png =
            image::load_from_memory(&eventshed(folder.path(), &format!("run photos.csv --format {format}")).stdout)
                .unwrap()
                .into_rgba8();
        let title = image::imageops::crop_imm(&png, 0, 0, 600, 90).to_image();
        assert!(png.width() >= 2700 && title.pixels().filter(|pixel| pixel[0] < 99).count() > 1000, "{format}");
        assert!(
            png.pixels().all(|pixel| pixel[3] == 255) && png.pixels().any(|pixel| pixel.0 == [0, 0x72, 0xb2, 255]),
            "{format}"
        );
    }
}

#[test]
fn the_packaged_crate_has_every_file_that_is_built_into_the_command() {
    let root = env!("CARGO_MANIFEST_DIR");
    let list = std::process::Command::new(env!("CARGO"))
        .args(["package", "--list", "--allow-dirty", "--offline"])
        .current_dir(root)
        .output()
        .unwrap();
    let packaged = String::from_utf8(list.stdout).unwrap();
    let models = std::fs::read_dir(format!("{root}/www/models"))
        .unwrap()
        .map(|entry| format!("www/models/{}", entry.unwrap().file_name().display()));
    for file in models.chain(["www/styles/report.css", "src/classify/text/lexicon.txt", "Cargo.lock"].map(String::from))
    {
        assert!(packaged.lines().any(|line| line == file), "{file} is missing");
    }
}
