//! Reads types.txt, whose header describes its format.

use std::collections::HashMap;
use std::sync::LazyLock;

use proc_macro2::TokenStream;
use quote::quote;

/// The version of k8s-openapi that the table describes.
pub(crate) const K8S_OPENAPI: &str = "0.29";

pub(crate) struct Type {
    pub name: &'static str,
    /// Its path in k8s-openapi.
    pub path: &'static str,
    /// Whether CRDs often embed it by itself, and not only inside another of these types.
    pub is_often_embedded: bool,
    /// Sorted by name.
    pub fields: Vec<Field>,
}

pub(crate) struct Field {
    pub name: &'static str,
    pub value: Value,
    /// Whether k8s-openapi writes the field even if it was absent.
    pub is_required: bool,
    /// The minor version of Kubernetes that added it, unless all the versions of k8s-openapi have it.
    pub since: Option<u32>,
}

pub(crate) enum Value {
    List(Box<Value>),
    Map(Box<Value>),
    /// A type of the table, or a scalar such as `i32` or `Quantity`.
    Named(&'static str),
}

struct Table {
    types: Vec<Type>,
    by_name: HashMap<&'static str, usize>,
    by_field: HashMap<&'static str, Vec<usize>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let lines = include_str!("types.txt").lines().filter(|line| !line.starts_with('#'));
    let mut table =
        Table { types: lines.map(Type::parse).collect(), by_name: HashMap::new(), by_field: HashMap::new() };
    for (index, ty) in table.types.iter().enumerate() {
        table.by_name.insert(ty.name, index);
        for field in &ty.fields {
            table.by_field.entry(field.name).or_default().push(index);
        }
    }
    table
});

impl Type {
    pub fn named(name: &str) -> Option<&'static Self> {
        Some(&TABLE.types[*TABLE.by_name.get(name)?])
    }

    /// The types that have a field of this name, the most usual first.
    pub fn with_field(name: &str) -> impl Iterator<Item = &'static Self> + use<> {
        TABLE.by_field.get(name).into_iter().flatten().map(|&index| &TABLE.types[index])
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.binary_search_by_key(&name, |field| field.name).ok().map(|index| &self.fields[index])
    }

    /// The minor version of Kubernetes that added the type, unless all the versions of k8s-openapi have it.
    pub fn since(&self) -> Option<u32> {
        self.fields.iter().map(|field| field.since).min().flatten()
    }

    pub fn rust_path(&self) -> TokenStream {
        let segments = self.path.split("::").map(|segment| quote::format_ident!("{segment}"));
        quote!(k8s_openapi #(::#segments)*)
    }

    fn parse(line: &'static str) -> Self {
        let (head, fields) = line.split_once(' ').unwrap_or((line, ""));
        let path = head.trim_end_matches('*');
        let name = path.rsplit("::").next().unwrap_or(path);
        Self {
            name,
            path,
            is_often_embedded: path != head,
            fields: fields.split(' ').filter_map(Field::parse).collect(),
        }
    }
}

impl Field {
    fn parse(text: &'static str) -> Option<Self> {
        let (name, rest) = text.split_once(':')?;
        let (value, since) = rest.split_once('@').unwrap_or((rest, ""));
        let (value, is_required) = (Value::parse(value.trim_end_matches('!')), value.ends_with('!'));
        Some(Self { name, value, is_required, since: since.parse().ok() })
    }
}

impl Value {
    /// The struct inside any lists and maps.
    pub fn innermost_type(&self) -> Option<&'static Type> {
        match self {
            Self::List(inner) | Self::Map(inner) => inner.innermost_type(),
            Self::Named(name) => Type::named(name),
        }
    }

    fn parse(text: &'static str) -> Self {
        let inside = || Box::new(Self::parse(&text[1..text.len() - 1]));
        match text.chars().next() {
            Some('[') => Self::List(inside()),
            Some('{') => Self::Map(inside()),
            _ => Self::Named(text),
        }
    }
}
