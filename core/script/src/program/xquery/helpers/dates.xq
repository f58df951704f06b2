declare function local:named-month($word as xs:string) as xs:integer? {
  head(
    for $language in $local:months, $forms at $month in tokenize($language)
    where $word = tokenize($forms, '/')
    return $month
  )
};

(: The one month whose name is the word, or starts with its three or more letters. :)
declare function local:month($word as xs:string) as xs:integer? {
  let $months := distinct-values(
    for $language in $local:months[string-length($word) > 2], $forms at $month in tokenize($language)
    where contains('/' || $forms, '/' || $word)
    return $month
  )
  return (local:named-month($word), $months[count($months) = 1])[1]
};

declare function local:padded($number as xs:string?) as xs:string {
  format-integer(xs:integer(($number, 0)[1]), '00')
};

declare function local:day($year as xs:string, $month as xs:string, $day as xs:string) as xs:string? {
  let $century := if (string-length($year) != 2) then '' else if ($year >= '69') then '19' else '20'
  where string-length($century || $year) = 4 and matches($month || '-' || $day, '^0*[0-9]{1,2}-0*[0-9]{1,2}$')
  return ($century || $year || '-' || local:padded($month) || '-' || local:padded($day))[. castable as xs:date]
};

(: The time of day as it follows a date, and the rest of the text. U+FDD0 marks where a word ends. :)
declare function local:time-and-rest($text as xs:string) as map(*)? {
  let $pieces := analyze-string(
    replace(translate(local:collapsed($text), 'AGCHMPRTUZ', 'agchmprtuz'), '([mrhz])([^\p{L}\p{M}\p{Nd}_]|$)', '$1&#xFDD0;$2'),
    '(?:(^|[^0-9])([0-9]{1,2})[:h]([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?([ap]\.? ?m&#xFDD0;\.?)?'
    || '|(^|[^0-9./\-])([0-9]{1,2})(?:\.([0-9]{2}))? ?(?:([ap]\.?m&#xFDD0;\.?)|(?:uhr|uur|h)&#xFDD0;))'
    || ' ?(z&#xFDD0;|utc|gmt)?(?:([+\-])([0-9]{2}):?([0-9]{2}))?')/*
  let $found := head($pieces/self::fn:match)
  let $groups := $found//fn:group[string()]
  let $half := ($groups[@nr = (5, 9)], 'p'[matches($text, '下午|午後|오후')], 'a'[matches($text, '上午|午前|오전')])[1]
  let $hour := $groups[@nr = (2, 7)] ! xs:integer(.)
    ! (if ($half and . = 1 to 12) then . mod 12 + (if (starts-with($half, 'p')) then 12 else 0) else .)
  let $time := string-join(([$hour ! string(), $groups[@nr = (3, 8)], $groups[@nr = 4]] ! (
    local:padded(?1), local:padded(?2), local:padded(?3))), ':')
  let $sign := $groups[@nr = 11]
  let $zone := if ($sign) then $sign || $groups[@nr = 12] || ':' || $groups[@nr = 13] else 'Z'[$groups/@nr = 10]
  let $after := translate(string-join($found/following-sibling::*), '&#xFDD0;', '')
  let $named := local:collapsed($text)[not($zone)]
    ! local:zone-in(substring(., string-length(.) - string-length($after) + 1), $groups/@nr = (5, 9))
  let $rest := ($found/preceding-sibling::*, $groups[@nr = (1, 6)], ' ', $found/following-sibling::*)
  return
    if (empty($found)) then map { 'time': '', 'rest': $text }
    (: `10:00-11:30` is a span of time, where `10:00:00-05:00` has an offset. :)
    else if ($hour > 23 or not($time castable as xs:time) or $sign = '-' and not($groups/@nr = (4, 10))) then ()
    else if ($groups[@nr = 12] > '14' or $groups[@nr = 13] > '59') then ()
    else map { 'time': 'T' || $time || $zone, 'zone': $named, 'rest': translate(string-join($rest), '&#xFDD0;', '') }
};

declare function local:month-alone($tokens as xs:string*) as xs:string? {
  head(
    for $year at $at in $tokens
    for $name in $tokens[$at - 1][matches($year, '^[0-9]{4}$')]
    for $month in if (count($tokens) = 2) then local:month($name) else local:named-month($name)
    return $year || '-' || local:padded(string($month))
  )
};

declare function local:day-with-month-name($tokens as xs:string*, $order as xs:string?) as xs:string? {
  for $parts in head(
    for $at in 3 to count($tokens)
    let $pair := subsequence($tokens, $at - 2, 2)
    let $first := $pair[matches(., '^[0-9]')]
    where count($first) = 1 and matches($tokens[$at], '^[0-9]')
    return local:month($pair[. != $first]) ! [$first, string(.), $tokens[$at]]
  )
  let $is-full := ($parts?1, $parts?3) ! (string-length() = 4)
  where $order or $is-full = true()
  return
    if ($is-full[1] or not($is-full[2]) and $order = 'ymd') then local:day($parts?1, $parts?2, $parts?3)
    else local:day($parts?3, $parts?2, $parts?1)
};

declare function local:day-in-figures($tokens as xs:string*, $order as xs:string?, $way as xs:string) as xs:string? {
  let $start := head(index-of($tokens ! matches(., '^[0-9]'), true()))
  let $figures := subsequence($tokens, $start, 3)[matches(., '^[0-9]')]
  (: `May 3-5, 2024` is no date in figures. `mar` is Tuesday, too. :)
  where count($figures) = 3 and empty($tokens[$start - 1][. != 'mar'] ! local:month(.))
  return
    if (string-length($figures[1]) = 4 or $order = 'ymd') then local:day($figures[1], $figures[2], $figures[3])
    else if (not($order or string-length($figures[3]) = 4)) then ()
    else if (($order, $way)[1] = 'dmy') then local:day($figures[3], $figures[2], $figures[1])
    else local:day($figures[3], $figures[1], $figures[2])
};

declare function local:day-without-year($tokens as xs:string*, $order as xs:string) as xs:string? {
  let $figures := if ($order = 'md') then $tokens else reverse($tokens)
  where count($figures) = 2
  return local:day('2000', $figures[1], $figures[2]) ! ('-' || substring(., 5))
};

(: The date in a text, read day first and month first. :)
declare function local:date-readings($text as xs:string, $order as xs:string?) as map(*) {
  map:merge(
    for $cut in local:time-and-rest(local:westernised($text))
    let $tokens := analyze-string(lower-case($cut?rest), '[0-9]+|' || $local:letter || '+')/fn:match[not(. = $local:date-fillers)] ! string()
    let $numbers := count($tokens[matches(., '^[0-9]')])
    for $way in ('dmy', 'mdy')
    let $day :=
      if ($order = ('dm', 'md')) then local:day-without-year($tokens[not($cut?time)], $order)
      else if ($numbers = 1 and not($cut?time)) then local:month-alone($tokens)
      else if ($numbers = 2) then local:day-with-month-name($tokens, $order)
      else if ($numbers = 3) then local:day-in-figures($tokens, $order, $way)
      else ()
    return map {
      $way:
        for $known in $day
        for $offset in if (exists($cut?zone)) then local:offset-at($cut?zone, $known, $cut?time) else ''
        return $known || $cut?time || $offset
    }
  )
};

declare function local:date-order($texts as xs:string*) as xs:string? {
  local:proven($texts ! local:date-readings(., ()))
};

(: Takes the order that the rule names, or else the one that the page has settled on. :)
declare function local:date($texts as xs:string*, $named as xs:string?, $settled as xs:string?) as xs:string* {
  for $text in $texts
  let $date := local:reading(local:date-readings($text, $named), $settled)
  return if ($date) then $date else local:unread($text, 'date')
};
