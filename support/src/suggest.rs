//! Suggests corrections for misspelt names.

/// Returns the candidate that `name` is most likely a typo of, if any is close enough.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['-', '_'], "");
    let name = plain(name);
    let limit = (name.len() / 3).min(3);
    candidates
        .into_iter()
        .map(|candidate| (plain(candidate), candidate))
        .filter(|(normalized, _)| normalized.len().abs_diff(name.len()) <= limit)
        .map(|(normalized, candidate)| (strsim::osa_distance(&name, &normalized), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Returns "; did you mean …?" to append to a message, or an empty string if no candidate is close.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, candidates).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_typos_but_not_other_words() {
        let fields = ["path", "permissions", "preKubeadmCommands", "postKubeadmCommands"];
        assert_eq!(closest("permisions", fields), Some("permissions"));
        assert_eq!(closest("pre_kubeadm_commands", fields), Some("preKubeadmCommands"));
        assert_eq!(closest("ptah", fields), Some("path"));
        assert_eq!(closest("mode", fields), None);
    }
}
