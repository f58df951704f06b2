(: A part of the page is a node, or a map: a run of siblings, or a text without its label. :)
declare function local:nodes($part as item()?) as node()* {
  typeswitch ($part)
    case $map as map(*) return $map?nodes
    case $node as node() return $node
    default return ()
};

declare function local:is-run($part as item()?) as xs:boolean {
  typeswitch ($part) case $map as map(*) return $map?is-run default return false()
};

(: How many characters of its first node the part leaves out. :)
declare function local:skip($part as item()?) as xs:integer {
  typeswitch ($part) case $map as map(*) return $map?skip default return 0
};

declare function local:run($nodes as node()+, $skip as xs:integer) as map(*) {
  map { 'nodes': $nodes, 'skip': $skip, 'is-run': true() }
};

declare function local:node($part as item()?) as node()? {
  if (local:is-run($part)) then () else local:first($part)
};

declare function local:first($part as item()?) as node()? { head(local:nodes($part)) };

declare function local:last($part as item()?) as node()? { local:nodes($part)[last()] };

declare function local:children($part as item()) as node()* {
  if (local:is-run($part)) then local:nodes($part) else local:first($part)/node()
};

declare function local:descendants($part as item()) as node()* {
  local:children($part)/descendant-or-self::node()
};

declare function local:holds($part as item(), $node as node()) as xs:boolean {
  exists($node/ancestor-or-self::node() intersect local:nodes($part))
};

declare function local:skip-of($part as item(), $node as node()) as xs:integer {
  if ($node is local:first($part)) then local:skip($part) else 0
};

(: Nodes of a part, still without the label that it leaves out. :)
declare function local:members($part as item(), $nodes as node()*) as item()* {
  for $node in $nodes
  let $skip := local:skip-of($part, $node)
  return if ($skip = 0) then $node else map { 'nodes': $node, 'skip': $skip, 'is-run': false() }
};

declare function local:content($part as item(), $text as node()) as xs:string {
  substring($text, local:skip-of($part, $text) + 1)
};

(: The string value of the first part. :)
declare function local:string($parts as item()*) as xs:string {
  let $part := head($parts)
  let $nodes := local:nodes($part)[not(self::comment() and local:is-run($part))]
  return substring(string-join($nodes ! string()), local:skip($part) + 1)
};

declare function local:siblings-before($node as node(), $stop as node()?) as node()* {
  $node/following-sibling::node()[not(. is $stop or . >> $stop)]
};

(: The items in groups. Each item has a flag, which says whether it starts one. :)
declare function local:groups($items as item()*, $flags as xs:boolean*) as array(*)* {
  let $starts := (1, index-of($flags, true())[. > 1], count($items) + 1)
  for $from at $at in $starts[. <= count($items)]
  return [subsequence($items, $from, $starts[$at + 1] - $from)]
};

(: Takes pairs of a part and what was made of it. A run comes before its first node. :)
declare function local:in-page-order($pairs as array(*)*) as item()* {
  let $by-node := map:merge(
    $pairs ! map { generate-id(local:first(?1)): . }, map { 'duplicates': 'combine' })
  for $node in ($pairs ! local:first(?1))/self::node()
  return
    for $pair in $by-node(generate-id($node))
    stable order by
      local:is-run($pair?1) descending, count(local:nodes($pair?1)) descending, local:skip($pair?1)
    return $pair?2
};

(: In page order, and each once. :)
declare function local:ordered($parts as item()*) as item()* {
  local:in-page-order(
    for $part in $parts
    group by $key := string-join(
      (generate-id(local:first($part)), local:is-run($part), count(local:nodes($part)), local:skip($part)), ' ')
    return [head($part), head($part)]
  )
};
