declare function local:or-else($values as item()*, $others as item()*) as item()* {
  if (exists($values)) then $values else $others
};

(: The first group that takes part in the match. :)
declare function local:match($texts as xs:string*, $pattern as xs:string) as xs:string* {
  for $text in $texts
  let $groups := analyze-string($text, $pattern)/fn:match[1]//fn:group
  return local:trimmed(head($groups[@nr = min($groups/@nr)]))[.]
};

declare function local:split($texts as xs:string*, $pattern as xs:string) as xs:string* {
  $texts ! tokenize(., $pattern) ! local:trimmed(.)[.]
};

declare function local:join($texts as xs:string*, $separator as xs:string) as xs:string? {
  string-join($texts, $separator)[exists($texts)]
};

declare function local:replace($texts as xs:string*, $pattern as xs:string, $new as xs:string) as xs:string* {
  $texts ! local:trimmed(replace(., $pattern, $new))[.]
};

declare function local:unique($texts as xs:string*) as xs:string* {
  for $text at $at in $texts
  where index-of($texts, $text)[1] = $at
  return $text
};

(: Drops each element whose values for the fields have come before. :)
declare function local:key($elements as element()*, $fields as xs:string+) as element()* {
  for $element at $at in $elements
  let $values :=
    for $field in $fields
    let $nodes := ($element/*[name() = $field], $element/@*['@' || name() = $field], $element/text()[$field = '#text'])
    return $nodes ! ($field || '=' || encode-for-uri(string-join(if (self::*) then text() else .)))
  group by $key := if (exists($values)) then string-join($values, ' ') else string($at)
  order by head($at)
  return head($element)
};

declare function local:escaped($text as xs:string, $signs as xs:string) as xs:string {
  string-join(analyze-string($text, '[^!-~]|[' || $signs || ']')/* ! (
    if (self::fn:non-match) then string() else if (. = "'") then '%27' else encode-for-uri(.)))
};

declare function local:without-dots($path as xs:string) as xs:string {
  let $shorter :=
    if (matches($path, '/\.(/|$)')) then replace($path, '/\.(/|$)', '/')
    else replace($path, '^(.*?)(/[^/]*)?/\.\.(/|$)', '$1/')
  return if ($shorter = $path) then $path else local:without-dots($shorter)
};

(: Makes each text absolute, as a browser does a link. :)
declare function local:link($texts as xs:string*) as xs:string* {
  for $text in ($texts ! local:trimmed(.))[.]
  let $base := substring-before($local:notes?base || '#', '#')
  let $link := translate($text, '&#x9;&#xA;&#xD;', '')
  let $whole :=
    if (matches($link, '^[a-z][a-z0-9+.\-]*:', 'i')) then $link
    else if (matches($link, '^[/\\]{2}')) then substring-before($base, '/') || $link
    else if (matches($link, '^[/\\]')) then replace($base, '^(.+?//[^/]*).*', '$1') || $link
    else if (starts-with($link, '#')) then $base || $link
    else if (starts-with($link, '?')) then substring-before($base || '?', '?') || $link
    else replace(substring-before($base || '?', '?'), '/[^/]*$', '/') || $link
  let $parts := analyze-string($whole, '^(https?:)[/\\]+([^/\\?#]+)([^?#]*)(\?[^#]*)?(#.*)?$', 'i')//fn:group
  let $site := replace(lower-case($parts[@nr = 1] || '//' || $parts[@nr = 2]), '^(http:.*):80$|^(https:.*):443$', '$1$2')
  let $path := local:without-dots(translate(($parts[@nr = 3][string()], '/')[1], '\', '/'))
  return
    if (not($base) or empty($parts)) then $text
    else if (matches($site || $parts[@nr = 4][$local:notes?encoding != 'UTF-8'], '[^ -~]'))
    then error((), '`link` cannot spell the host or query of ' || $text || ' as a browser does')
    else $site || local:escaped($path, '"<>`{}') || local:escaped(string($parts[@nr = 4]), '"<>''')
      || local:escaped(string($parts[@nr = 5]), '"<>`')
};

declare function local:lower($texts as xs:string*) as xs:string* { $texts ! lower-case(.)[.] };

declare function local:upper($texts as xs:string*) as xs:string* { $texts ! upper-case(.)[.] };
