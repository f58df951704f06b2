declare function local:has-class($node as node()?, $classes as xs:string) as xs:boolean {
  normalize-space($classes) and (every $class in tokenize($classes) satisfies $class = tokenize($node/@class))
};

declare function local:is-heading($node as element()) as xs:boolean {
  if ($node/(self::td | self::th))
  then count($node/../*) = 1 and ($node/self::th or local:span($node/@colspan) > 1)
  else name($node) = ('h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'caption', 'legend') or $node/@role = 'heading'
};

(: The element if it is a heading, or the heading that it only wraps. :)
declare function local:heading-made-by($node as element()) as element()? {
  if ($node/self::header) then head($node//*[local:is-heading(.)])
  else
    let $texts := local:visible-texts($node)
    let $around := $texts[1]/ancestor::* intersect $texts[last()]/ancestor::*
    return ($around except $node/ancestor::*)[local:is-heading(.)][last()]
};

declare variable $local:heading-makers := //*[local:is-heading(.)]/ancestor-or-self::*[local:heading-made-by(.)];

(: The nearest heading that comes before the part, or before an element around it. :)
declare function local:heading($part as item()) as element()? {
  let $first := local:first($part)
  let $above := $first/ancestor::node()
  return $local:heading-makers[. << $first][.. intersect $above][not(. intersect $above)][last()]
    ! local:heading-made-by(.)
};

declare function local:breaks-line($node as node()?) as xs:boolean {
  exists($node/descendant-or-self::*[local:is-block(.)])
};

(: The runs with text between line breaks and the edges of blocks. :)
declare function local:lines($parts as item()*) as item()* {
  local:ordered(
    for $part in $parts, $holder in ($part, local:descendants($part)[local:breaks-line(.)])
    let $children := local:children($holder)
    for $group in local:groups($children, $children ! local:breaks-line(.))
    let $line := $group?1[not(local:breaks-line(.))]
    for $first in head($line)
    return local:run($line, local:skip-of($part, $first))[local:has-text(.)]
  )
};

(: The runs with text between blank lines and rules. :)
declare function local:paragraphs($parts as item()*) as item()* {
  local:ordered(
    for $part in $parts
    let $seen := local:children($part)[self::* or local:has-text(local:members($part, .))]
    let $starts :=
      for $own at $at in $seen
      return exists($own/self::br[$seen[$at - 1]/self::br] | ($own, $seen[$at - 1])/self::hr)
    for $group in local:groups($seen, $starts)
    let $content := $group?1[not(self::br)]
    for $first in head($content)
    let $rest := local:siblings-before($first, $content[last()]/following-sibling::node()[1])
    return local:run(($first, $rest), local:skip-of($part, $first))[local:has-text(.)]
  )
};

(: From each start, its siblings up to the one that is or holds another start or a stop. :)
declare function local:runs($within as item(), $starts as item()*, $stops as item()*) as item()* {
  let $bounds := map:merge(
    (($starts, $stops) ! local:first(.))/ancestor-or-self::node() ! map { generate-id(): true() })
  return local:ordered(
    for $start in $starts
    let $is-inside := local:holds($within, local:first($start))
    let $stop := local:last($start)/following-sibling::node()[
      $bounds(generate-id()) or $is-inside and not(local:holds($within, .))][1]
    return local:run((local:nodes($start), local:siblings-before(local:last($start), $stop)), local:skip($start))
  )
};

declare function local:onward($part as item(), $name as xs:string) as element()* {
  (local:descendants($part) | local:last($part)/following::*)
    /self::*[$name = '*' or lower-case(local:name(.)) = lower-case($name)]
};
