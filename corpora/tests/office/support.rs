//! The fixtures and what they say, and files that no program would write.

use std::io::Write;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::{DeflateEncoder, ZlibEncoder};
use zici_corpora::Document;

use crate::common::{Outcome, read};

pub const BATTERY: &str = "固态电池用固体电解质代替了易燃的电解液，因此即使被钢针刺穿也不容易起火。\
    实验室里的样品已经可以反复充放电一千次以上，但是要把成本降到普通家庭能够接受的水平，\
    还需要解决界面接触和批量生产这两个难题。";
pub const CHARGING: &str = "高速公路服务区的充电桩在节假日常常排起长队，平日里却有一半闲置，\
    运营商于是开始试行分时电价，鼓励司机在夜间补充电量。";
pub const TRADITIONAL: &str =
    "臺灣的夜市從傍晚開始熱鬧起來，蚵仔煎與珍珠奶茶的攤位前總是排著長長的隊伍。";

pub fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(name)).unwrap()
}

pub fn read_fixture(name: &str) -> Outcome {
    read(name, fixture(name))
}

#[track_caller]
pub fn only(outcome: Outcome) -> Document<'static> {
    let [document] = outcome.clean().documents.try_into().unwrap();
    document
}

pub fn field(outcome: &Outcome, name: &str) -> Vec<String> {
    let value = |document: &Document<'_>| document.fields.get(name).map(ToString::to_string);
    let values = outcome.documents.iter().map(value);
    values.map(Option::unwrap_or_default).collect()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &(name, content) in members {
        let builder = archive.new_file(name);
        let builder = builder.compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = builder.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

pub fn relationships(list: &[(&str, &str)]) -> String {
    let one = |(kind, target): &(&str, &str)| {
        format!("<Relationship Id='{kind}' Type='http://example.com/{kind}' Target='{target}'/>")
    };
    let all: String = list.iter().map(one).collect();
    format!("<Relationships>{all}</Relationships>")
}

/// An Office file with this main part, which refers to each of the others by its kind.
pub fn package(main: &str, others: &[(&str, &str, &str)]) -> Vec<u8> {
    let root = relationships(&[("officeDocument", "/main.xml")]);
    let related: Vec<_> = others.iter().map(|&(kind, name, _)| (kind, name)).collect();
    let related = relationships(&related);
    let own = [
        ("_rels/.rels", &*root),
        ("_rels/main.xml.rels", &related),
        ("main.xml", main),
    ];
    let parts = own
        .into_iter()
        .chain(others.iter().map(|&(_, name, xml)| (name, xml)));
    zip(&parts
        .map(|(name, xml)| (name, xml.as_bytes()))
        .collect::<Vec<_>>())
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn stream(entries: &str, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let opening = format!("<< {entries} /Length {} >>\nstream\n", bytes.as_ref().len());
    [opening.as_bytes(), bytes.as_ref(), b"\nendstream"].concat()
}

/// One page. Its content is object 4, and `objects` follow from 5, of which that is the font `/F`.
pub fn pdf(content: Vec<u8>, resources: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    let page = format!(
        "<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F 5 0 R >> {resources} >> >>"
    );
    let first = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".into(),
        page.into(),
        content,
    ];
    let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), String::new());
    for (object, number) in first.iter().chain(objects).zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend(
            [
                format!("{number} 0 obj\n").as_bytes(),
                object,
                b"\nendobj\n",
            ]
            .concat(),
        );
    }
    let (size, start) = (objects.len() + 5, file.len());
    let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n");
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}").bytes());
    file
}

/// A font with no ToUnicode map, in one of Adobe's collections.
pub fn cid_font(encoding: &str, ordering: &str) -> Vec<u8> {
    let system = format!("/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) >>");
    format!("<< /Subtype /Type0 /Encoding /{encoding} /DescendantFonts [<< {system} >>] >>").into()
}
