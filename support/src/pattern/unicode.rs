//! The class names that Go 1.25 allows in `\p{..}`. `regex` supports many more, and a later version of Unicode.

/// The contents of a bracketed class that matches no character.
pub(super) const NOTHING: &str = "a&&b";

/// The characters that are assigned in Go's version of Unicode.
const KNOWN: &str = r"\p{Age=15.0}";

/// Each general category's short name, then its other names.
const CATEGORIES: &str = "\
    C=Other Cc=Control=cntrl Cf=Format Cn=Unassigned Co=PrivateUse Cs=Surrogate L=Letter LC=CasedLetter \
    Ll=LowercaseLetter Lm=ModifierLetter Lo=OtherLetter Lt=TitlecaseLetter Lu=UppercaseLetter M=CombiningMark=Mark \
    Mc=SpacingMark Me=EnclosingMark Mn=NonspacingMark N=Number Nd=DecimalNumber=digit Nl=LetterNumber No=OtherNumber \
    P=Punctuation=punct Pc=ConnectorPunctuation Pd=DashPunctuation Pe=ClosePunctuation Pf=FinalPunctuation \
    Pi=InitialPunctuation Po=OtherPunctuation Ps=OpenPunctuation S=Symbol Sc=CurrencySymbol Sk=ModifierSymbol \
    Sm=MathSymbol So=OtherSymbol Z=Separator Zl=LineSeparator Zp=ParagraphSeparator Zs=SpaceSeparator";

/// Go normalises a name's case and removes its underscores before looking it up, so it never finds scripts such as
/// `Old_Italic`. They are left out here.
const SCRIPTS: &str = "\
    Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali Bhaiksuki Bopomofo Brahmi Braille Buginese Buhid \
    Carian Chakma Cham Cherokee Chorasmian Common Coptic Cuneiform Cypriot Cyrillic Deseret Devanagari Dogra \
    Duployan Elbasan Elymaic Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo \
    Hatran Hebrew Hiragana Inherited Javanese Kaithi Kannada Katakana Kawi Kharoshthi Khmer Khojki Khudawadi Lao \
    Latin Lepcha Limbu Lisu Lycian Lydian Mahajani Makasar Malayalam Mandaic Manichaean Marchen Medefaidrin Miao \
    Modi Mongolian Mro Multani Myanmar Nabataean Nandinagari Newa Nko Nushu Ogham Oriya Osage Osmanya Palmyrene \
    Phoenician Rejang Runic Samaritan Saurashtra Sharada Shavian Siddham Sinhala Sogdian Soyombo Sundanese Syriac \
    Tagalog Tagbanwa Takri Tamil Tangsa Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto Ugaritic Vai \
    Vithkuqi Wancho Yezidi Yi";

/// Returns the contents of a bracketed class that matches the class Go calls `name`.
pub(super) fn members(name: &str) -> Option<String> {
    let name = name.replace(['_', '-', ' '], "");
    let is_named = |candidate: &&str| candidate.eq_ignore_ascii_case(&name);
    let category = CATEGORIES.split(' ').find_map(|names| {
        let mut names = names.split('=');
        names.clone().find(is_named).and(names.next())
    });
    let found = category.or_else(|| SCRIPTS.split(' ').chain(["Any", "ASCII", "Assigned"]).find(is_named))?;
    Some(match found {
        "Any" | "ASCII" => format!(r"\p{{{found}}}"),
        "Cs" => NOTHING.to_owned(),
        "C" | "Cn" => format!(r"\p{{{found}}}[^{KNOWN}]"),
        _ => format!(r"\p{{{found}}}&&{KNOWN}"),
    })
}
