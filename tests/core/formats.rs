//! Each format, archives, encodings, and what the user can say about a file.

use std::io::{Cursor, Write};

use eventshed::{
    import::{Library, MemoryFile},
    pipeline::{self, Failure},
    progress::Unwatched,
};
use futures::executor::block_on;

use crate::{
    made_up_photos::{folder_of, jpeg, taken},
    support::{add, eventshed, folder_with, load, reference_data, rows, succeeds},
};

const CLEAN: &str = "id,user,taken,lat,lon,title,tags\n71,ana,2024-05-01 20:00,48.85,2.35,Fête,owls|gig\n72,ana,2024-05-01 20:30,,,Encore,\n";

pub fn fixtures() -> Vec<MemoryFile> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/formats")).unwrap().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| MemoryFile::new(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap()))
        .collect();
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

pub fn read(file: MemoryFile) -> Result<Library, Failure> {
    block_on(pipeline::import(&Library::default(), &[file], &Default::default(), &Unwatched))
        .map(|imported| imported.library)
}

pub fn described(library: &Library) -> Vec<String> {
    let line = |photo: u32| {
        let own = library.photos.photo(photo);
        let place = own.place.map(|place| format!("{} {}", place.lat, place.lon));
        format!("{} {:?} {:?} {place:?} {} {:?}", own.id, own.user, library.photos.time(photo), own.title, own.tags)
    };
    library.photos.all().map(line).collect()
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(
            *name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn every_format_gives_the_clean_photos_under_any_name_packed_or_cut_into_pieces() {
    let clean = described(&load(CLEAN));
    for MemoryFile { name, bytes, .. } in fixtures().into_iter().filter(|file| file.name != "instagram.json") {
        let expected = &clean[..if name == "flickr-photo.xml" || name == "flickr-export.json" { 1 } else { 2 }];
        let forms = [
            MemoryFile::new(&name, bytes.clone()),
            MemoryFile { piece_bytes: 37, ..MemoryFile::new("renamed", bytes.clone()) },
            MemoryFile::new("packed", gzipped(&bytes)),
            MemoryFile::new(
                "packed",
                zipped(&[
                    (&format!("in/{name}"), &bytes),
                    ("in/albums.json", br#"{"albums": [{"id": "5", "created": "1714600000"}]}"#),
                ]),
            ),
        ];
        for (form, file) in forms.into_iter().enumerate() {
            let library = read(file).unwrap_or_else(|failure| panic!("{name}, form {form}: {failure}"));
            assert_eq!(
                described(&library).join("\n").replace("1@N00", "ana"),
                expected.join("\n"),
                "{name}, form {form}"
            );
        }
    }
}

#[test]
fn photos_are_found_in_albums_and_pages_and_other_json_makes_no_false_photo() {
    let [one, two] =
        [1, 2].map(|id| format!(r#"{{"id": {id}, "taken": "2024-05-01", "images": [{{"url": "s.jpg"}}]}}"#));
    for text in [
        format!(r#"[{{"id": "album", "date": "2024-05-01", "photos": [{one}, {two}]}}]"#),
        format!(r#"{{"photos": [{one}], "videos": [{two}]}}"#),
        format!("{{\"photos\": [{one}]}}\n{{\"photos\": [{two}]}}\n"),
        format!(r#"{{"schema": {{"fields": []}}, "data": [{one}, {two}]}}"#),
    ] {
        assert_eq!(load(&text).photos.ids.iter().collect::<Vec<_>>(), ["1", "2"], "{text}");
    }
    for text in [
        r#"{"id": {"0": 1}, "taken": {"0": "2024-05-01"}}"#,
        r#"{"id": [1, 2], "taken": ["2024-05-01", "2024-05-02"]}"#,
        r#"{"type": "FeatureCollection", "features": [{"properties": {"id": 1, "taken": "2024-05-01"}}]}"#,
    ] {
        assert!(read(MemoryFile::new("file", text)).err().unwrap().to_string().contains("not the record of one photo"));
    }
}

#[test]
fn a_child_that_repeats_the_last_photos_is_read_like_any_other() {
    let children = [
        "<title>a</title>",
        "<title>b</title>",
        "<tag>c</tag>",
        "<tags><tag>d</tag></tags>",
        "<!---->",
        "<geo lat='1' lon='2'/>",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let photo = |id| {
        let content: String = (0..random.u8(..4)).map(|_| children[random.usize(..children.len())]).collect();
        format!("<photo id='{id}' taken='2024-05-01'>{content}</photo>")
    };
    let photos: Vec<String> = (0..400).map(photo).collect();
    let each_alone: Vec<String> = photos.iter().flat_map(|photo| described(&load(photo))).collect();
    assert_eq!(described(&load(&photos.concat())), each_alone);
}

#[test]
fn json_members_can_be_named_and_long_numbers_stay_exact() {
    let folder =
        folder_with(&[("a.json", r#"[{"ref": 123456789012345678901234, "who": "ana", "shot": "2024-05-01"}]"#)]);
    let table = rows(&succeeds(folder.path(), "run a.json --column id=ref --column user=who --column taken=shot"));
    assert_eq!(
        ["id", "user", "taken"].map(|name| &table[0][name]),
        ["123456789012345678901234", "ana", "2024-05-01 00:00:00"]
    );
}

#[test]
fn pythons_nan_is_an_empty_value_wherever_the_file_is_cut_and_stays_a_word_in_text() {
    let record =
        |id| format!(r#"{{"id": {id}, "taken": "2024-05-01", "lat": NaN, "title": "\"NaN\" }}", "tags": NaN}}"#);
    let text = format!("[{}]", (1..9).map(record).collect::<Vec<_>>().join(",\n"));
    let clean = described(&load(&text.replace(": NaN", ": null")));
    assert!(clean.len() == 8 && clean[0].contains("\"NaN\" }"));
    for piece_bytes in 1..100 {
        assert_eq!(described(&read(MemoryFile { piece_bytes, ..MemoryFile::new("file", &*text) }).unwrap()), clean);
    }
}

#[test]
fn a_row_without_digits_is_still_a_photo_and_full_width_hemispheres_count() {
    let photos = load("id,user,lat,lon\nbeach,ana,?,?\nquay,ana,33.9Ｓ,70.6Ｗ\n").photos;
    assert_eq!(photos.places, [None, eventshed::collection::Place::new(-33.9, -70.6)]);
}

#[test]
fn an_instagram_post_gives_each_of_its_media_its_caption_and_hashtags() {
    let library = load(include_str!("../fixtures/formats/instagram.json"));
    let [first, second] = [0, 1].map(|photo| library.photos.photo(photo));
    assert_eq!(
        (second.id, second.user, second.description, second.tags),
        ("72", None, "Fête #owls #gig!", "owls\ngig")
    );
    assert_eq!(first.uploaded.unwrap().to_string(), "2024-05-01 20:00:00");
}

#[test]
fn an_older_instagram_export_gives_its_stories_photos_and_videos_in_any_order() {
    let mut lists = [("stories", 1), ("photos", 2), ("videos", 3)].map(|(list, day)| {
        format!(r#""{list}": [{{"caption": "Gig", "taken_at": "2019-05-0{day}T20:00:00", "path": "{list}/a.jpg"}}]"#)
    });
    for _ in 0..lists.len() {
        lists.rotate_left(1);
        let library = load(&format!("{{{}}}", lists.join(", ")));
        let mut paths: Vec<&str> = library.photos.addresses.iter().collect();
        paths.sort_unstable();
        assert_eq!(paths, ["photos/a.jpg", "stories/a.jpg", "videos/a.jpg"], "{lists:?}");
    }
}

#[test]
fn every_real_sample_is_read() {
    let Some(data) = reference_data() else { return };
    for (path, count, column, first) in [
        ("div400", 72, "user", "Fergal Mac Eoinin"),
        ("exiftool/default.csv", 13, "lat", "43.4682444"),
        ("exiftool/default.json", 13, "lon", "11.8801722"),
        ("exiftool/groups_-G.csv", 13, "taken", "2008-10-22 16:46:53"),
        ("exiftool/numeric_-n.csv", 13, "id", "gps/DSCN0029.jpg"),
        ("split-dates", 28, "taken", "2010-02-28 15:11:00"),
        ("yfcc100m", 100, "lat", ""),
        ("flickr-api/photos.search.extras.json", 30, "user", "7478087@N06"),
        ("flickr-api/photos_getinfo.json", 1, "lat", "51.96793"),
        ("flickr-api/photos.getInfo.xml", 1, "taken", ""),
        ("flickr-api/photosets.getPhotos.xml", 100, "user", "115357548@N08"),
        ("flickr-api/photosets_getphotos.json", 5, "user", "35034346050@N01"),
        ("flickr-api/photos.search.extras.xml", 10, "taken", "2021-10-01 18:19:43"),
        ("flickr-export", 1, "lon", "-123.159753"),
        ("instagram-export/test_video_posts.json", 1, "time_zone", "UTC+01:00"),
    ] {
        let table = rows(&succeeds(&data.join("formats"), &format!("run {path}")));
        assert_eq!((table.len(), table[0][column].as_str()), (count, first), "{path}");
    }
}

#[test]
fn other_encodings_give_the_same_photos() {
    let text = format!("{CLEAN}73,rené,2024-05-02 10:00,,,Défilé d’été à Besançon,\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect::<Vec<u8>>()
    };
    for bytes in
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()]
    {
        let library = read(MemoryFile::new("photos.csv", bytes)).unwrap();
        assert_eq!(described(&library), described(&load(&text)));
        assert!(library.reports[0].remarks()[0].starts_with("read as "));
    }
}

#[test]
fn truth_with_an_event_on_each_line_is_read() {
    let photos = (1..=6).fold("id,taken\n".to_owned(), |all, id| format!("{all}{id},2024-05-0{id}\n"));
    let library =
        add(&Library::default(), &[("photos.csv", &photos), ("truth.txt", "1,2,3,\r\n\r\n4\r\n5, 6")]).unwrap();
    let truth = library.truth().unwrap();
    assert_eq!(
        truth.row_of_photo.iter().map(|row| truth.labels.events.get(row.unwrap())).collect::<String>(),
        "111455"
    );
}

#[test]
fn photos_in_an_archive_are_looked_at_and_copied_into_albums() {
    let photo = jpeg(1, &[taken("2024:05:01 20:00:00")]);
    let folder =
        folder_of(&[("in.zip", zipped(&[("a.bin", b"?"), ("May/a.jpg", &photo), ("__MACOSX/May/._a.jpg", b"?")]))]);
    let table = rows(&succeeds(folder.path(), "run in.zip --model visual --albums out --albums-by link"));
    assert_eq!(
        (table.len(), table[0]["path"].as_str(), table[0]["photo_type_from"].as_str()),
        (1, "in.zip/May/a.jpg", "pixels")
    );
    let album = std::fs::read_dir(folder.path().join("out")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(std::fs::read(album.join("a.jpg")).unwrap(), photo);
}

fn refusal(folder: &std::path::Path, arguments: &str) -> String {
    let output = eventshed(folder, arguments);
    assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_unsure_table_names_the_options_that_then_read_it() {
    let odd = "Ref;Who;Shot;N;E;Title;Words\n71;ana;01_05_2024 20h00;48,85;2,35;Fête;owls/gig\n72;ana;01_05_2024 20h30;;;Encore;\n";
    let renamed = CLEAN.replace("taken", "shot");
    let folder = folder_with(&[
        ("clean.csv", CLEAN),
        ("odd.csv", odd),
        ("renamed.csv", &renamed),
        ("bare.csv", CLEAN.split_once('\n').unwrap().1),
    ]);
    let (folder, named) = (
        folder.path(),
        "run odd.csv --column id=Ref --column user=who --column taken=Shot --column lat=N --column lon=E --column tags=Words",
    );
    for file in ["odd.csv", "renamed.csv", "bare.csv"] {
        assert!(refusal(folder, &format!("run {file}")).contains("say with --column"), "{file}");
    }
    assert!(refusal(folder, named).contains("--date-format"));
    assert!(refusal(folder, "run clean.csv --column user=Nobody").contains("no table has a column “Nobody”"));
    let numbered: String = (1..)
        .zip(["id", "user", "taken", "lat", "lon", "title", "tags"])
        .map(|(at, field)| format!(" --column {field}={at}"))
        .collect();
    let clean = succeeds(folder, "run clean.csv");
    assert_eq!(succeeds(folder, &format!("{named} --date-format %d_%m_%Y --tag-separator /")), clean);
    assert_eq!(succeeds(folder, "run renamed.csv --column taken=shot"), clean);
    assert_eq!(succeeds(folder, &format!("run bare.csv{numbered}")), clean);
}

#[test]
fn a_broken_file_offers_the_records_before_the_fault() {
    let folder = folder_with(&[
        ("a.csv", "id,taken,title\n1,2024-05-01,ok\n2,2024-05-02,\"cut"),
        ("a.xml", "<photos><photo id=\"1\" taken=\"2024-05-01\"/>\n\n<photo id=\"2\"><tit"),
        ("a.json", "[{\"id\": 1, \"taken\": \"2024-05-01\"},\n{\"id\": 2,\n \"taken\" 7}]"),
    ]);
    for file in ["a.csv", "a.xml", "a.json"] {
        let message = refusal(folder.path(), &format!("run {file}"));
        assert!(
            message.contains(", line 3: ") && message.contains("--accept-partial takes the 1 record before"),
            "{message}"
        );
        assert_eq!(rows(&succeeds(folder.path(), &format!("run {file} --accept-partial"))).len(), 1);
    }
}

#[test]
fn times_are_local_by_offset_then_place_then_the_chosen_zone() {
    let photos = "id,user,taken,lat,lon\n1,a,2024-07-01T12:00-03:00,48.85,2.35\n2,a,2024-07-01T12:00Z,48.85,2.35\n\
        3,a,1704110400,48.85,2.35\n4,a,2024-07-01T12:00Z,,\n5,a,2024-07-01 12:00,35.68,139.69\n6,a,2024-07-01T12:00+00:00,-36.85,174.76\n";
    let folder = folder_with(&[("photos.csv", photos)]);
    let times = |arguments| {
        rows(&succeeds(folder.path(), arguments))
            .iter()
            .map(|row| format!("{} {}", &row["taken"][11..16], row["time_zone"]))
            .collect::<Vec<_>>()
    };
    let mut expected =
        ["12:00 UTC-03:00", "14:00 UTC+02:00", "13:00 UTC+01:00", "12:00 UTC", "12:00 ", "00:00 UTC+12:00"];
    assert_eq!(times("run photos.csv"), expected);
    expected[3] = "17:30 UTC+05:30";
    assert_eq!(times("run photos.csv --timezone Asia/Kolkata --export result=saved.eventshed"), expected);
    expected[3] = "21:00 UTC+09:00";
    assert_eq!(times("run saved.eventshed --timezone asia/tokyo"), expected);
    assert!(refusal(folder.path(), "run photos.csv --timezone Mars").contains("“Mars” is not a time zone"));
}

#[test]
fn users_meet_across_the_date_line_and_by_words_of_any_script() {
    for word in ["祇園祭", "Масленица", "مهرجان", "ねぶた"] {
        let photos = format!(
            "id,user,taken,lat,lon,title\n1,a,2024-07-01 12:00,-16.8,179.9995,{word}\n2,a,2024-07-01 12:10,-16.8,179.9995,{word}\n\
            3,b,2024-07-01 12:05,-16.8,-179.9995,{word}\n4,b,2024-07-01 12:15,-16.8,-179.9995,{word}\n5,c,2024-01-01 09:00,-16.8,0,Pears\n"
        );
        let table = rows(&succeeds(folder_with(&[("photos.csv", &photos)]).path(), "run photos.csv"));
        assert!(table[..4].iter().all(|row| row["event"] == "2" && row["event_name"] == word), "{table:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_memory_and_time() {
    let folder = folder_of(&[
        ("bomb.gz", gzipped(&vec![b'\n'; 1 << 20]).repeat(400)),
        ("deep.json", format!("{{\"id\": 1, \"taken\": {}", "[".repeat(1 << 20)).into()),
        ("deep.xml", format!("<photos><photo id=\"1\">{}", "<a>".repeat(1 << 20)).into()),
        ("long.json", format!("{{\"id\": 1, \"taken\": \"{}", "x".repeat(20 << 20)).into()),
    ]);
    for (file, limit) in [
        ("bomb.gz", "limit of 200 times"),
        ("deep.json", "recursion limit"),
        ("deep.xml", "limit of 128"),
        ("long.json", "limit of 16 MB"),
    ] {
        let capped = format!("ulimit -d 240000 -t 30; exec \"$0\" run {file}");
        let mut shell = std::process::Command::new("bash");
        let output = shell
            .args(["-c", &capped, env!("CARGO_BIN_EXE_eventshed")])
            .env("RAYON_NUM_THREADS", "2")
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(limit),
            "{output:?}"
        );
    }
}
