//! Which words belong together, in the most common languages. Lines and captions break between phrases.

const ARTICLES: [&str; 24] = [
    "a", "an", "the", "your", "our", "my", "its", "their", "this", "der", "die", "das", "den", "dem", "ein", "eine",
    "la", "le", "les", "un", "une", "el", "los", "una",
];
const LINKS: [&str; 32] = [
    "of", "to", "in", "on", "for", "at", "by", "with", "from", "into", "and", "or", "but", "so", "because", "when",
    "that", "than", "if", "&", "und", "oder", "für", "mit", "von", "de", "et", "pour", "avec", "y", "con", "para",
];

/// Whether a word is a preposition or a conjunction, which starts a phrase.
pub fn opens(word: &str) -> bool {
    LINKS.contains(&word.trim().to_lowercase().as_str())
}

/// Whether a word belongs with the one after it.
pub fn leads(word: &str) -> bool {
    opens(word)
        || word.trim().parse::<u32>().is_ok_and(|count| count < 1000)
        || ARTICLES.contains(&word.trim().to_lowercase().as_str())
}
