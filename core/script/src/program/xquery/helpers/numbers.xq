declare function local:westernised($text as xs:string) as xs:string {
  let $zeros := string-to-codepoints('٠۰०০๐０')
  return translate($text, codepoints-to-string($zeros ! (. to . + 9)) || '٫．٬，／：－',
    string-join($zeros ! '0123456789') || "..',/:-")
};

(: As in a run, text that a filter cannot read stays as it is, and is reported. :)
declare function local:unread($text as xs:string, $filter as xs:string) as xs:string {
  trace($text, '`' || $filter || '` cannot read this, or it is ambiguous')
};

(: Of two readings, the one that is certain, or else the one that the page has settled on. :)
declare function local:reading($readings as map(*), $settled as xs:string?) as xs:string? {
  let $distinct := distinct-values($readings?*)
  return if (count($distinct) < 2) then $distinct else $settled ! $readings(.)
};

(: The one way of reading that some values need, unless others need the other. :)
declare function local:proven($readings as map(*)*) as xs:string? {
  let $ways := distinct-values(for $one in $readings[count(?*) = 1] return map:keys($one)[exists($one(.))])
  return $ways[count($ways) = 1]
};

declare function local:is-scale($before as xs:string, $after as xs:string) as xs:boolean {
  let $word := replace(local:trimmed-start($after), '[^\p{L}\p{Nl}\p{Mc}].*', '', 's')
  return
    matches($word, '^[kKMB]$|^[千万萬億亿]') or matches($before, '[$€£¥₹]') and matches($after, '^[mb]( |$)')
    or replace(replace(lower-case($word), 's+$', ''), '(en)+$', '') = $local:scale-words
};

(: `-5`, `-$5`, `$-5` and a lone `- 5` are negative; `A-5` and `Sale - 5` are not. :)
declare function local:ends-in-minus($before as xs:string) as xs:boolean {
  let $between := replace($before, '^.*[\-−–]', '', 's')
  let $rest := substring($before, 1, string-length($before) - string-length($between) - 1)
  return
    $between != $before and string-length(local:trimmed($between)) <= 3 and not(matches($between, '\p{Ll}'))
    and not(local:trimmed($rest) and (matches($rest, '[\p{L}\p{N}]$') or starts-with($between, ' ')))
};

(: The digits as a plain number, if they make one with this decimal mark. :)
declare function local:spelt($digits as xs:string, $mark as xs:string) as xs:string? {
  let $whole := substring-before($digits || $mark, $mark)
  let $fraction := substring-after($digits, $mark)
  where matches($fraction, '^[0-9]*$') and count(distinct-values(string-to-codepoints(translate($whole, '0123456789', '')))) < 2
  where matches($whole, '^[0-9]*$|^[1-9]([0-9]{0,2}([^0-9][0-9]{3})*|[0-9]?([^0-9][0-9]{2})*)[^0-9][0-9]{3}$')
  return (replace($whole, '^0+|[^0-9]', '')[.], '0')[1] || ('.' || $fraction)[$fraction]
};

(: By decimal mark, the number in a text, without its currency, unit and grouping. :)
declare function local:number-readings($spelling as xs:string) as map(*) {
  let $text := local:westernised($spelling)
  let $before := replace($text, '[0-9].*', '', 's') => replace('(^|[^\p{L}.])\.$', '$1')
  let $after := replace($text, '^.*[0-9]', '', 's')
  let $digits := substring($text, string-length($before) + 1, string-length($text) - string-length($before || $after))
  return map:merge(
    for $mark in ('.', ',')
    where matches($digits, "^[0-9., &#xA0;&#x202F;&#x2009;'’]*[0-9]$")
    where not(matches($before || ' ' || $after, '(^|[^\p{L}])\p{N}') or local:is-scale($before, $after))
    where not(matches($before, '^\(\P{Ll}*$') and ends-with($after, ')') or matches($after, '^[\-−–](\P{L}|$)'))
    return map { $mark: local:spelt($digits, $mark) ! ('-'[local:ends-in-minus($before)] || .) }
  )
};

declare function local:decimal-mark($texts as xs:string*) as xs:string? {
  local:proven($texts ! local:number-readings(.))
};

declare function local:number($texts as xs:string*, $mark as xs:string?) as xs:string* {
  for $text in $texts
  let $readings := local:number-readings($text)
  let $number := if ($mark) then $readings($mark) else local:reading($readings, ())
  return if ($number) then $number else local:unread($text, 'number')
};
