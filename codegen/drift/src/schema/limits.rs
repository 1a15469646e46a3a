//! A node's keywords as the comparison and the search for witnesses read them.

use keelgen_model::{Bound, Keyword, NodeRef};

/// What a pair of keywords such as `minLength` and `maxLength` puts bounds on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Number,
    Length,
    Items,
    Properties,
}

/// The lower and the upper bound of `measure`. A minimum size of zero counts as none.
pub(crate) fn bounds(node: NodeRef<'_>, measure: Measure) -> [Option<Bound>; 2] {
    let size = |limit: usize| Bound { value: limit as f64, exclusive: false };
    let (mut lower, mut upper) = (None, None);
    for keyword in node.keywords.iter() {
        let (bounded, side, bound) = match *keyword {
            Keyword::Enum(_) | Keyword::Pattern(_) | Keyword::MultipleOf(_) => continue,
            Keyword::MinLength(0) | Keyword::MinItems(0) | Keyword::MinProperties(0) => continue,
            Keyword::Minimum(bound) => (Measure::Number, &mut lower, bound),
            Keyword::Maximum(bound) => (Measure::Number, &mut upper, bound),
            Keyword::MinLength(limit) => (Measure::Length, &mut lower, size(limit)),
            Keyword::MaxLength(limit) => (Measure::Length, &mut upper, size(limit)),
            Keyword::MinItems(limit) => (Measure::Items, &mut lower, size(limit)),
            Keyword::MaxItems(limit) => (Measure::Items, &mut upper, size(limit)),
            Keyword::MinProperties(limit) => (Measure::Properties, &mut lower, size(limit)),
            Keyword::MaxProperties(limit) => (Measure::Properties, &mut upper, size(limit)),
        };
        if bounded == measure {
            *side = Some(bound);
        }
    }
    [lower, upper]
}

/// The same for a length or a count.
pub(crate) fn sizes(node: NodeRef<'_>, measure: Measure) -> [Option<usize>; 2] {
    bounds(node, measure).map(|bound| bound.map(|bound| bound.value as usize))
}

pub(crate) fn pattern(node: NodeRef<'_>) -> Option<&str> {
    node.node().keywords.iter().find_map(|it| if let Keyword::Pattern(it) = it { Some(it.source()) } else { None })
}

pub(crate) fn multiple_of(node: NodeRef<'_>) -> Option<f64> {
    node.keywords.iter().find_map(|it| if let Keyword::MultipleOf(factor) = it { Some(*factor) } else { None })
}
