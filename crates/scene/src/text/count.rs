//! Numbers in a text that count up.

/// `text` with each number in it multiplied by `share`, and written as it was.
pub(super) fn counted(text: &str, share: f64) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        result += &rest[..start];
        rest = &rest[start..];
        let joins = |at: usize, c: char| {
            ",.'’\u{a0}\u{202f}".contains(c) && rest[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_digit())
        };
        let end =
            rest.char_indices().find(|(at, c)| !c.is_ascii_digit() && !joins(*at, *c)).map_or(rest.len(), |(at, _)| at);
        result += &scaled(&rest[..end], share);
        rest = &rest[end..];
    }
    result + rest
}

fn scaled(number: &str, share: f64) -> String {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let value = format!("{:01$.0}", digits.parse::<f64>().unwrap_or_default() * share.min(1.0), digits.len());
    let mut digits = value.chars();
    let written: String =
        number.chars().filter_map(|c| if c.is_ascii_digit() { digits.next() } else { Some(c) }).collect();
    // The last mark is the decimal one, unless it groups three digits as those before it do.
    let marks: Vec<_> = number.match_indices(|c: char| !c.is_ascii_digit()).collect();
    let groups = |(at, mark): &(usize, &str)| {
        number.len() - at - mark.len() == 3 && *mark == marks[0].1 && !number.starts_with('0')
    };
    let units = marks.last().filter(|last| !groups(last)).map_or(number.len(), |(at, _)| *at) - 1;
    // Zeros that were written in front, as in a clock's minutes, stay.
    let first = written.find(|c: char| matches!(c, '1'..='9')).unwrap_or(units).min(units);
    written[if number.starts_with('0') { 0 } else { first }..].into()
}
