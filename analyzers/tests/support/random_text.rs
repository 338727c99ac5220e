//! Seeded texts made of the pieces that analyzers get wrong.

const PIECES: &str = "字|中文|北京|南京市长江大桥|圖書館|頭髮|乾隆|的|了|𠮷|𠀀|㐀|々|〇|⼈|豈|\
    a|B|the|Is|GPU|basic|internationalization|A股|C++|c语言|1|42|3.14|_|.|,|:|;|'|\"|#|*|-|%|&|/|\0|\
    Ａ|ｂ|１|，|。|、|：|；|．|＿|“|’|·|…|—|（|《|￣|´|¨|\
    \x20|\x20|\x20\x20|\n|\r\n|\n\n|\r|\t|\u{3000}|\u{A0}|\u{2028}|\u{85}|\
    \u{200B}|\u{200D}|\u{AD}|\u{FEFF}|\u{FE0F}|\u{FE0E}|\u{E0100}|\u{301}|\u{323}|\u{3099}|\u{20E3}|\u{93E}|\
    é|İ|ß|Σ|ς|Ж|א|ก|\u{E31}|ǅ|ﬁ|½|㎏|㈱|㍿|℃|①|Ⅻ|ﷺ|™|\
    あ|か|カ|ー|ｶ|ﾊ|ﾞ|ﾟ|ゟ|・|한|ㅋ|\u{1100}|\u{1161}|\u{11A8}|😀|👍|🏽|🇨|❤|🏴|\u{E0067}|\u{E007F}";

/// The same `count` texts on every run, from the empty one up to a few hundred characters.
pub fn random_texts(count: usize) -> impl Iterator<Item = String> {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(2024);
    (0..count).map(move |_| {
        // A few pieces to each text, so that every pair of them comes to stand side by side.
        let chosen: Vec<&str> = (0..random.usize(1..8))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let mut text = String::new();
        for _ in 0..random.usize(..14) {
            let piece = chosen[random.usize(..chosen.len())];
            match random.u8(..200) {
                0 => text += &piece.repeat(random.usize(120..270)),
                1..6 => text.push(random.char('\0'..'\u{20000}')),
                _ => text += piece,
            }
        }
        text
    })
}
