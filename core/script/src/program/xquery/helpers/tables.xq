declare function local:span($attribute as attribute()?) as xs:double {
  let $text := local:trimmed-start($attribute)
  return if (matches($text, '^[0-9]')) then number(replace($text, '[^0-9].*', '', 's')) else 1
};

(: Gives each cell the next column that no cell from above has taken. :)
declare function local:place-cells(
  $cells as element()*, $row as xs:integer, $column as xs:double, $above as map(*)*, $placed as map(*)*
) as map(*)* {
  let $taken := $above[?from <= $column and ?to > $column]
  return
    if (empty($cells)) then $placed
    else if (exists($taken)) then local:place-cells($cells, $row, max($taken?to), $above, $placed)
    else
      let $cell := head($cells)
      let $to := $column + max((1, min((1000, local:span($cell/@colspan)))))
      let $until := $row + (local:span($cell/@rowspan)[. > 0], xs:double('INF'))[1]
      let $own := map { 'cell': $cell, 'from': $column, 'to': $to, 'until': $until }
      return local:place-cells(tail($cells), $row, $to, $above, ($placed, $own))
};

(: Each row with its own cells, and those that reach down into it. :)
declare function local:place-rows($rows as element()*, $at as xs:integer, $placed as map(*)*) as map(*)* {
  if ($at > count($rows)) then $placed
  else
    let $row := $rows[$at]
    let $above := $placed[$at - 1] ! (?above, ?cells)[?until > $at and ?cell/../.. is $row/..]
    let $cells := local:place-cells($row/(td | th), $at, 0, $above, ())
    return local:place-rows($rows, $at + 1, ($placed, map { 'row': $row, 'cells': $cells, 'above': $above }))
};

declare function local:is-heading-row($row as element()) as xs:boolean {
  if ($row/parent::thead) then exists($row/(td | th))
  else count($row/th) > 1 and not($row/td[local:has-text(.)])
};

(: By the id of a cell, its column and its headings. By that of a row, the cells from above. :)
declare variable $local:grid := map:merge(
  for $table in //table
  let $rows := $table/*/tr
  let $heads := $rows[local:is-heading-row(.)]
    => local:or-else(head($rows[count((td | th)[local:has-text(.)]) > 1]))
  let $starts := for $row at $at in $rows return $row intersect $heads and not($rows[$at - 1] intersect $heads)
  for $group in local:groups(local:place-rows($rows, 1, ()), $starts)
  let $section := $group?1
  let $headings := $section[?row intersect $heads]?cells ! map:put(., 'text', local:text(?cell))[?text]
  for $row in $section
  (: A cell that fills its row is a note, in no one column. :)
  let $is-note := count($row?cells) = 1 and empty($row?above) and $row?cells ! (?to - ?from > 1)
  let $is-data := not($is-note or $row?row intersect $heads)
  return (
    map { generate-id($row?row): map { 'above': $row?above[$is-data or $is-note]?cell } },
    for $own in $row?cells
    let $tiers := $headings[$is-data and ?from <= $own?from and ?to > $own?from]
    return map {
      generate-id($own?cell): map { 'column': $own?from, 'headings': $tiers[position() < 8 or position() = last()]?text }
    }
  )
);

declare function local:is-under($node as node(), $heading as xs:string) as xs:boolean {
  some $text in $node/ancestor-or-self::*[self::td or self::th][1] ! $local:grid(generate-id())?headings
  satisfies local:is-same-label($text, $heading)
};

(: Of a row, its cells under that heading. What is in a cell is itself under it, or not. :)
declare function local:column($part as item(), $heading as xs:string) as item()* {
  let $rows := local:nodes($part)/descendant-or-self::tr
  return
    if (local:node($part)/(self::td | self::th) or empty($rows)) then $part[local:is-under(local:first(.), $heading)]
    else $rows/(td | th | $local:grid(generate-id())?above)[local:is-under(., $heading)]
};

declare function local:below($part as item()) as element()* {
  for $cell in local:node($part)/(self::td | self::th)
  let $column := $local:grid(generate-id($cell))?column
  return $cell/../../../*/tr/(td | th)[. >> $cell][$local:grid(generate-id())?column = $column]
};

declare function local:row($part as item(), $heading as xs:string) as element()? {
  head(local:below($part)[(../(td | th))[1] except . and local:is-same-label(local:text(../(td | th)), $heading)])
};
