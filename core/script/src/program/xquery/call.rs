//! Calls of XPath's functions and of our own.

use super::code::{Code, Focus, Kind};
use super::{Writer, Written, refusal};
use crate::diagnostic::Span;
use crate::xpath::functions::{Function, Parameter};
use crate::xpath::tree::{Expr, Type};

impl Writer<'_> {
    pub(super) fn call(
        &self,
        function: &Function,
        arguments: &[Expr],
        focus: &Focus,
        span: &Span,
    ) -> Written<Code> {
        let (name, here) = (function.name, &focus.item);
        let given = self.expressions(arguments, focus)?;
        // Where an argument is left out, the context stands in.
        let argument = |index: usize| given.get(index).unwrap_or(here);
        let (first, second) = (argument(0), argument(1));
        let visible = |it: &Code| match it.is_selection() {
            true => format!("local:text({it})"),
            false => it.to_text().text,
        };
        let mut kind = match function.result {
            Type::Nodes => Kind::Nodes,
            Type::Text => Kind::Text,
            Type::Number => Kind::Number,
            Type::Boolean => Kind::Boolean,
        };
        match name {
            "after" | "lines" | "paragraphs" | "runs" => kind = Kind::Parts,
            "column" => kind = here.kind,
            _ => {}
        }
        let text = match name {
            "string" => return Ok(first.to_text()),
            "number" => return Ok(first.to_number()),
            "boolean" => return Ok(first.to_boolean()),
            "position" => focus.position.clone(),
            "last" => focus.size.clone(),
            "not" => format!("not({})", first.to_test()),
            "sum" => format!("sum({})", first.numbers()),
            "string-length" | "normalize-space" => format!("{name}({})", first.to_text()),
            "count" | "concat" | "starts-with" | "contains" | "substring-before"
            | "substring-after" | "substring" | "translate" | "true" | "false" | "floor"
            | "ceiling" | "round" | "encode-for-uri" => {
                format!("{name}({})", converted(function, &given))
            }
            "name" => format!("local:name({first})"),
            "local-name" => format!("replace(local:name({first}), '^[^:]*:', '')"),
            "id" if first.is_selection() => format!("local:id({}, {})", self.page, first.texts()),
            "id" => format!("local:id({}, {})", self.page, first.to_text()),
            "has-class" if here.kind == Kind::Parts => {
                format!("local:has-class(local:node({here}), {})", first.to_text())
            }
            "has-class" | "lang" | "column" | "row" | "onward" => {
                format!("local:{name}({here}, {})", first.to_text())
            }
            "heading" | "below" | "lines" | "paragraphs" => format!("local:{name}({first})"),
            "after" => format!("local:after({second}, {})", first.to_text()),
            "runs" => {
                format!("local:runs({here}, {first}, {})", given.get(1).map_or("()", |it| &it.text))
            }
            "visible-text" => visible(first),
            "matches" | "ends-with" => format!("{name}({}, {})", visible(first), visible(second)),
            "address" => "string($local:notes?address)".into(),
            "page-number" => "1".into(),
            _ => return Err(refusal(span, &format!("`{name}()`"))),
        };
        Ok(Code::whole(text, kind))
    }
}

/// The arguments in the types of the function's parameters, of which the last may repeat.
fn converted(function: &Function, given: &[Code]) -> String {
    let parameters =
        function.parameters.iter().chain(function.parameters.last().into_iter().cycle());
    let convert = |(argument, parameter): (&Code, &Parameter)| match parameter {
        Parameter::Text => argument.to_text().text,
        Parameter::Number => argument.to_number().text,
        _ => argument.text.clone(),
    };
    given.iter().zip(parameters).map(convert).collect::<Vec<_>>().join(", ")
}
