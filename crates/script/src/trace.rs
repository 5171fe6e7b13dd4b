//! Reading the script's line from a stack trace.

/// What stack traces call the script.
pub(crate) const NAME: &str = "script";

/// The innermost line of the script in a stack trace.
pub(crate) fn line_in(stack: &str) -> Option<u32> {
    stack.split(&format!("{NAME}:")).skip(1).find_map(|rest| rest.split([':', ')', '\n']).next()?.parse().ok())
}

/// The line at which a script was interrupted. As it jumps back to the top of a loop, the engine takes itself to be at
/// the last thing that it noted before the loop, so a line that leads straight to a loop stands for that.
pub(crate) fn interrupted_in(stack: &str, code: &str) -> Option<u32> {
    let (line, lines) = (line_in(stack)? as usize, code.lines().collect::<Vec<_>>());
    let indent = |text: &str| text.len() - text.trim_start().len();
    let loops =
        |text: &str| text.split(|c: char| !c.is_alphanumeric()).any(|word| ["for", "while", "do"].contains(&word));
    let is_remark = |text: &str| text.trim().is_empty() || text.trim_start().starts_with("//");
    let (before, after) = lines.split_at(line.min(lines.len()));
    // Its own line, and those that open the blocks around it.
    let mut depth = usize::MAX;
    let mut around = before.iter().rev().filter(|text| {
        let opens = !is_remark(text) && indent(text) < depth;
        depth = if opens { indent(text) } else { depth };
        opens
    });
    if around.any(|text| loops(text)) || stack.lines().next().and_then(line_in).is_none() {
        return Some(line as u32);
    }
    let own = before.last().map_or(0, |text| indent(text));
    let acts =
        |text: &str| text.contains('(') && !text.contains("=>") && !text.contains("function") && indent(text) <= own;
    let is_opening = before.last().is_some_and(|text| text.trim_end().ends_with('{'));
    let next = after
        .iter()
        .position(|text| !is_remark(text) && (loops(text) && (is_opening || indent(text) <= own) || acts(text)));
    Some(next.filter(|next| loops(after[*next])).map_or(line, |next| line + next + 1) as u32)
}

/// The one line that throws something other than an error, if there is only one. Such a thing has no stack trace.
pub(crate) fn only_throw(code: &str) -> Option<u32> {
    let mut lines = (1..).zip(code.lines()).filter(|(_, text)| text.contains("throw ") && !text.contains("throw new "));
    lines.next().filter(|_| lines.next().is_none()).map(|(line, _)| line)
}
