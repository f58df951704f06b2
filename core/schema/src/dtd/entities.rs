//! Entity declarations, and references within quoted values.

use quick_xml::escape::{resolve_xml_entity, unescape};

use super::scanner::{Entity, Parsed, Scanner};
use crate::{is_name, names::is_space};

/// Reads what follows `<!ENTITY`, up to the `>`. Returns the entity's name if it is an unparsed one.
pub(super) fn declaration(scanner: &mut Scanner) -> Parsed<Option<String>> {
    scanner.required_space()?;
    let sign = if scanner.eat("%") { '%' } else { '&' };
    scanner.space()?;
    let name = scanner.name("the name of an entity")?;
    scanner.required_space()?;
    let entity = match external_address(scanner)? {
        Some(address) => Entity::External(address),
        None => {
            let literal = scanner.quoted("the entity's value in quotes")?;
            Entity::Text(expand(scanner, &literal, '%', 0)?.into())
        }
    };
    scanner.declare_entity(format!("{sign}{name}"), entity);
    scanner.space()?;
    if !scanner.eat("NDATA") {
        return Ok(None);
    }
    scanner.required_space()?;
    scanner.name("the name of a notation")?;
    Ok(Some(name))
}

/// Reads `SYSTEM "address"` or `PUBLIC "name" "address"`, if one of them comes next.
pub(super) fn external_address(scanner: &mut Scanner) -> Parsed<Option<String>> {
    if !scanner.eat("SYSTEM") && !scanner.eat("PUBLIC") {
        return Ok(None);
    }
    scanner.required_space()?;
    let mut address = scanner.quoted("an address in quotes")?;
    if scanner.space()? && scanner.rest().starts_with(['"', '\'']) {
        address = scanner.quoted("an address in quotes")?;
    }
    Ok(Some(address))
}

/// Reads an attribute's default value.
pub(super) fn attribute_value(scanner: &mut Scanner) -> Parsed<String> {
    let literal = scanner.quoted("#REQUIRED, #IMPLIED, #FIXED or a default value in quotes")?;
    expand(scanner, &with_plain_spaces(&literal), '&', 0)
}

fn with_plain_spaces(text: &str) -> String {
    text.replace("\r\n", " ").replace(is_space, " ")
}

/// Replaces character references, and the references to entities that start with `sign`.
fn expand(scanner: &mut Scanner, literal: &str, sign: char, depth: usize) -> Parsed<String> {
    let mut text = String::new();
    let mut rest = literal;
    while let Some(start) = rest.find(['&', sign]) {
        text.push_str(&rest[..start]);
        rest = &rest[start..];
        let name = rest[1..]
            .split_once(';')
            .map(|(name, _)| name)
            .filter(|n| is_name(n) || n.starts_with('#'));
        let Some(name) = name else {
            let lone = &rest[..1];
            return Err(scanner.error(format!(
                "a lone `{lone}` in quotes must be written &#{};",
                rest.as_bytes()[0]
            )));
        };
        let reference = &rest[..name.len() + 2];
        if name.starts_with('#') || (sign == '&' && resolve_xml_entity(name).is_some()) {
            text += &unescape(reference)
                .map_err(|_| scanner.error(format!("{reference} is not a character")))?;
        } else if reference.starts_with(sign) {
            let value = scanner.entity_text(&reference[..=name.len()], depth)?;
            // Within an attribute's value, an entity's line breaks and tabs are spaces too.
            let value = if sign == '&' { with_plain_spaces(&value).into() } else { value };
            text += &expand(scanner, &value, sign, depth + 1)?;
        } else {
            text += reference;
        }
        rest = &rest[reference.len()..];
    }
    Ok(text + rest)
}
