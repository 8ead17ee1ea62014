//! Mutated files must give a result or a message, never a panic. `make fuzz` runs each test for ten minutes.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use eventshed::{
    classify::Model,
    collection::hash,
    import::{Library, MemoryFile},
    pipeline::ModelChoice,
    progress::Unwatched,
    share::Link,
    shelf::BuiltIn,
};
use fastrand::Rng;
use futures::executor::block_on;
use miniz_oxide::{deflate, inflate};

use crate::{
    formats::{described, fixtures, gzipped, read, zipped},
    made_up_photos::{boxed, jpeg, placed, taken, tiff, with_segment},
    photo_files::XMP,
    sharing::reopened,
    support::{analyse, load, result_table},
};

const QUICK_ROUNDS: u64 = 300;
const TOKENS: [&str; 16] = [
    "\"",
    "\n",
    "\r",
    ",",
    "\t",
    "<![CDATA[",
    "<!--",
    "</photo>",
    "&",
    "{",
    "]",
    "é",
    "-1e999",
    "99999999999",
    "0",
    "\0",
];

fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.u32(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + if random.bool() { 1 } else { random.usize(..40) });
        let new = match random.u8(..6) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(2),
            2 => TOKENS[random.usize(..TOKENS.len())].into(),
            3 => bytes[start..end].iter().map(|byte| byte.wrapping_add(1)).collect(),
            _ => (start..end).map(|_| random.u8(..)).collect(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// `attempt` says whether its input was accepted. Some must be, or the fuzzing never gets past the first check.
fn fuzz(attempt: impl Fn(&mut Rng) -> bool) {
    let (seconds, start) = (std::env::var("FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap()), Instant::now());
    let seeds = (0..).take_while(|&seed| seed < QUICK_ROUNDS || start.elapsed().as_secs() < seconds);
    let outcome = |seed| {
        catch_unwind(AssertUnwindSafe(|| attempt(&mut Rng::with_seed(seed)))).unwrap_or_else(|_| panic!("seed {seed}"))
    };
    let outcomes: Vec<bool> = seeds.map(outcome).collect();
    println!("{} inputs", outcomes.len());
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

fn reads_alike_in_any_pieces(endings: &[&str]) {
    let mut files = fixtures();
    files.push(MemoryFile::new("truth.txt", "id,taken,event\n1,01/02/2024,a\n2,13/02/2024,b\n"));
    files.retain(|file| endings.iter().any(|ending| file.name.ends_with(ending)));
    fuzz(|random| {
        let bytes = mutated(&files[random.usize(..files.len())].bytes, random);
        let [whole, cut] = [1 << 20, random.u64(20..200)]
            .map(|piece_bytes| read(MemoryFile { piece_bytes, ..MemoryFile::new("file", bytes.clone()) }));
        let photos = |read: &Result<Library, _>| read.as_ref().map(described).ok();
        assert_eq!(photos(&whole), photos(&cut), "{}", String::from_utf8_lossy(&bytes));
        whole.is_ok()
    });
}

#[test]
fn tables() {
    reads_alike_in_any_pieces(&["csv", "txt"]);
}

#[test]
fn xml() {
    reads_alike_in_any_pieces(&["xml"]);
}

#[test]
fn json() {
    reads_alike_in_any_pieces(&["json", "jsonl"]);
}

#[test]
fn archives_pictures_and_sidecars() {
    let (table, fields) =
        (b"id,taken\na,2024-05-01\n", [vec![taken("2024:05:01 20:00:00")], placed(1.0, 2.0).into()].concat());
    let with_xmp = with_segment(&jpeg(1, &fields), 0xe1, format!("http://ns.adobe.com/xap/1.0/\0{XMP}").as_bytes());
    let with_iptc =
        with_segment(&jpeg(1, &[]), 0xed, b"Photoshop 3.0\08BIM\x04\x04\0\0\0\0\0\x08\x1c\x02\x05\0\x03Owl");
    let place = boxed(b"udta", &boxed(b"\xa9xyz", b"\0\x11\x15\xc7-33.5000-070.7500/"));
    let video =
        [boxed(b"ftyp", b"isom"), boxed(b"moov", &[boxed(b"mvhd", &[0, 0, 0, 0, 226, 0, 0, 0]), place].concat())];
    let files = [
        ("a.zip", zipped(&[("a.csv", table), ("b.csv", table)])),
        ("a.gz", gzipped(table)),
        ("a.xlsx", include_bytes!("../fixtures/formats/workbook.xlsx").to_vec()),
        ("a.jpg", with_xmp[..1000].to_vec()),
        ("b.jpg", with_iptc[..300].to_vec()),
        ("a.dng", tiff(&fields)),
        ("a.mp4", video.concat()),
        ("a.xmp", XMP.into()),
        ("a.jpg.json", br#"{"title":"a.jpg","photoTakenTime":{"timestamp":"1714594530"},"geoData":{"latitude":1.5,"longitude":2}}"#.into()),
    ];
    fuzz(|random| {
        let (name, bytes) = &files[random.usize(..files.len())];
        read(MemoryFile::new(name, mutated(bytes, random))).is_ok()
    });
}

/// Links, results and models are changed under their checksums, which would refuse nearly all.
#[test]
fn links() {
    let packed = URL_SAFE_NO_PAD.decode(&include_str!("../fixtures/version-1.link").trim()[4..]).unwrap();
    let content = inflate::decompress_to_vec(&packed).unwrap();
    let photos = reopened(include_bytes!("../fixtures/version-1.eventshed")).unwrap().whole.photos;
    fuzz(|random| {
        let packed = deflate::compress_to_vec(&mutated(&content, random), 1);
        let sealed = [packed.as_slice(), &(hash(&packed, 1) as u32).to_le_bytes()].concat();
        let Ok(Link::Result(snapshot)) = Link::read(&format!("r1.{}", URL_SAFE_NO_PAD.encode(sealed))) else {
            return false;
        };
        snapshot.edits(&photos);
        snapshot.shown().rows.iter().all(|row| !row.facts().is_empty())
    });
}

fn repacked(packed: &[u8], random: &mut Rng) -> Vec<u8> {
    deflate::compress_to_vec_zlib(&mutated(&inflate::decompress_to_vec_zlib(packed).unwrap(), random), 1)
}

#[test]
fn models() {
    let (head, packed) = include_bytes!("../fixtures/version-1.model").split_at(17);
    let found = analyse(load("id,taken,title\n1,2024-05-01,cello boots\n"), Default::default());
    let found = crate::support::typed(&found);
    fuzz(|random| {
        let Ok(model) = Model::from_bytes(&[head, &repacked(packed, random)].concat()) else { return false };
        block_on(found.with_types(&ModelChoice::Own(model.into()), &BuiltIn, &Unwatched))
            .is_ok_and(|typed| !result_table(&typed).is_empty())
    });
}

#[test]
fn results() {
    let (head, mut rest) = include_bytes!("../fixtures/version-1.eventshed").split_at(18);
    let mut blocks = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let block;
        (block, rest) = after.split_at(u32::from_le_bytes(*length) as usize);
        blocks.push(block);
    }
    fuzz(|random| {
        let changed = 2 * random.usize(..3);
        let blocks = blocks
            .iter()
            .enumerate()
            .map(|(at, block)| if at == changed { repacked(block, random) } else { block.to_vec() });
        let bytes =
            blocks.fold(head.to_vec(), |all, block| [all, (block.len() as u32).to_le_bytes().into(), block].concat());
        reopened(&bytes).is_ok_and(|analysis| !result_table(&analysis).is_empty())
    });
}
