//! Compiles list and map literals.

use keelgen_model::cel::{Element, Entry};
use quote::quote;

use super::code::{Code, Repr};
use super::compiler::Compiler;

impl<'m> Compiler<'_, 'm> {
    pub fn list(&mut self, elements: &[Element]) -> Code<'m> {
        let has_optionals = elements.iter().any(|element| element.optional);
        let items: Vec<_> = elements.iter().map(|element| self.element(element, has_optionals)).collect();
        let present = has_optionals.then(|| quote!(.into_iter().flatten()));
        Code::atom(quote!(cel::Value::list([#(#items),*] #present)), Repr::Value).after(&items)
    }

    pub fn map(&mut self, entries: &[Entry]) -> Code<'m> {
        let has_optionals = entries.iter().any(|entry| entry.element.optional);
        let compiled =
            entries.iter().map(|entry| (self.value(&entry.key), self.element(&entry.element, has_optionals)));
        let (keys, values): (Vec<_>, Vec<_>) = compiled.unzip();
        let function = if has_optionals { quote!(map_of_present) } else { quote!(map) };
        Code::atom(quote!(cel::Value::#function([#((#keys, #values)),*])), Repr::Value)
            .after(keys.iter().chain(&values))
    }

    /// A `cel::Value`, in an `Option` if any element of its literal is optional.
    fn element(&mut self, element: &Element, in_option: bool) -> Code<'m> {
        let value = self.value(&element.value);
        match (element.optional, in_option) {
            (true, _) => value.then_try(quote!(to_option()), Repr::Value),
            (false, true) => value.passed_to(quote!(Some), Repr::Value),
            (false, false) => value,
        }
    }
}
