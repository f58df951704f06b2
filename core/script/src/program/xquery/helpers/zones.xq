(: The zone that the text after a time starts with, or ends in. An empty map is one that is in doubt. :)
declare function local:zone-in($after-time as xs:string, $has-am-or-pm as xs:boolean) as map(*)? {
  let $rest := replace($after-time, '^[ ,(\[]+', '') => replace('^(Uhr|uur|hrs) ', '')
  let $words := tokenize($rest, '[^\p{L}]')
  let $first := head($words) ! (if ($has-am-or-pm and matches(., $local:lower-case-zone)) then upper-case(.) else .)
  return head((
    $first ! $local:zones(.),
    map {}[matches($rest, $local:like-a-zone) and not(matches($rest, $local:no-zone))],
    tail($words)[.][last()][string-length() > 2] ! $local:zones(.)
  ))
};

declare function local:sunday-from($day as xs:date) as xs:date {
  $day + xs:dayTimeDuration('P1D') * ((7 - days-from-duration($day - xs:date('1995-01-01')) mod 7) mod 7)
};

(: Not known in the small hours in which the clocks change. :)
declare function local:is-summer($zone as map(*), $day as xs:string, $time as xs:string) as xs:boolean? {
  let $is-southern := $zone?start > $zone?end
  let $changes := if ($is-southern) then ($zone?end, $zone?start) else ($zone?start, $zone?end)
  let $months := $changes ! substring(., 1, 2)
  let $month := substring($day, 6, 2)
  return
    if (xs:integer(substring($day, 1, 4)) < $zone?since) then
      false()[if ($is-southern) then $months[1] < $month and $month < $months[2] else $month < $months[1] or $months[2] < $month]
    else
      let $sundays := $changes ! string(local:sunday-from(xs:date(substring($day, 1, 5) || .)))
      where not($day = $sundays and $time >= 'T01' and $time < 'T04')
      return ($day || $time >= $sundays[1] || 'T02' and $day || $time < $sundays[2] || 'T02') != $is-southern
};

declare function local:offset-at($zone as map(*), $day as xs:string, $time as xs:string) as xs:string? {
  if (empty($zone?since)) then $zone?winter
  else for $is-summer in local:is-summer($zone, $day, $time) return if ($is-summer) then $zone?summer else $zone?winter
};
