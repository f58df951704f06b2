(: XPath 1.0 knows no exponent and no plus sign. :)
declare function local:to-number($text as xs:string) as xs:double {
  number($text[matches(., '^\s*-?[0-9.]+\s*$')])
};

(: As XPath 1.0 writes a number: without an exponent. :)
declare function local:number-text($number as xs:double) as xs:string {
  let $text := if ($number = 0) then '0' else string($number)
  return
    if (not(contains($text, 'E'))) then replace($text, 'INF', 'Infinity')
    else
      let $point := xs:integer(substring-after($text, 'E')) + 1
      let $digits := string-join((
        (1 to 1 - $point) ! '0', translate(substring-before($text, 'E'), '-.', ''), (1 to $point) ! '0'))
      let $whole := max((1, $point))
      return string(xs:decimal('-'[$number < 0] || substring($digits, 1, $whole) || '.' || substring($digits, $whole + 1)))
};

(: The name as the page spells it. In the tree, `_x003A_` stands for the character U+003A. :)
declare function local:name($parts as item()*) as xs:string {
  string-join(
    for $piece in analyze-string(name(local:node(head($parts))), '_x([0-9A-F]{4,6})_')/*
    let $digits := reverse(string-to-codepoints($piece/fn:group)) ! (if (. < 65) then . - 48 else . - 55)
    let $code := sum(for $digit at $at in $digits return $digit * (1, 16, 256, 4096, 65536, 1048576)[$at])
    return if ($piece/fn:group) then codepoints-to-string($code) else string($piece)
  )
};

(: HTML's names match in any letter case, and JSON's keys as they are written. :)
declare function local:is-named($node as node(), $written as xs:string, $lower as xs:string) as xs:boolean {
  name($node) = ($written, $lower[not($local:is-json)])
};

declare function local:id($page as document-node(), $lists as xs:string*) as element()* {
  (for $id in $lists ! tokenize(.) return head($page//*[@id = $id]))/self::*
};

declare function local:lang($part as item(), $wanted as xs:string) as xs:boolean {
  let $around := local:node($part) | local:first($part)/ancestor::*
  return some $declared in $around[@_x0078_ml_x003A_lang or @lang][last()] ! (@_x0078_ml_x003A_lang, @lang)[1]
  satisfies starts-with(lower-case($declared) || '-', lower-case($wanted) || '-')
};
