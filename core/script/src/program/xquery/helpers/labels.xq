declare function local:without-colon($label as xs:string) as xs:string {
  local:trimmed(replace(local:trimmed($label), '[:：]+$', ''))
};

declare function local:letters($text as xs:string) as xs:string {
  translate(local:collapsed($text), ' ', '')
};

declare function local:is-same-label($text as xs:string, $label as xs:string) as xs:boolean {
  lower-case(local:letters(local:without-colon($text))) = lower-case(local:letters(local:without-colon($label)))
};

(: The length in UTF-8. :)
declare function local:bytes($text as xs:string) as xs:integer {
  sum(for $code in string-to-codepoints($text) return count((0, 128, 2048, 65536)[. <= $code]))
};

(: Whether letters stand on both sides, in a script that parts its words with spaces. :)
declare function local:cuts-a-word($before as xs:string, $after as xs:string) as xs:boolean {
  let $sides := substring($before, string-length($before)) || substring($after, 1, 1)
  return matches($sides, $local:letter || '{2}') and max(string-to-codepoints($sides)) < 3584
};

(: The text before and after each place where it spells the words, in any letter case and spacing. :)
declare function local:spellings($text as xs:string, $words as xs:string) as map(*)* {
  let $letters := string-to-codepoints(local:letters($words)) ! codepoints-to-string(.)
  let $pattern := string-join($letters ! replace(., '[\\.?*+{}()\[\]\^$|]', '\\$0'), $local:space || '*')
  for $found in $text[$pattern][matches(., $pattern, 'i')] ! analyze-string(., $pattern, 'i')/fn:match
  let $before := string-join($found/preceding-sibling::*)
  let $after := string-join($found/following-sibling::*)
  where not(local:cuts-a-word($before, $found) or local:cuts-a-word($found, $after))
  return map { 'before': $before, 'after': $after }
};

declare function local:text-before($node as node(), $text as xs:string, $bytes as xs:integer) as xs:string {
  let $previous := $node/preceding::text()[local:is-visible-text(.)][1]
  return
    if (local:bytes($text) >= $bytes or empty($previous)) then $text
    else local:text-before($previous, local:trimmed($previous) || ' ' || $text, $bytes)
};

(: An annotation: the label stands just before the part or inside it, or heads its column or section. :)
declare function local:is-labelled($part as item()?, $label as xs:string) as xs:boolean {
  some $shown in $part ! (local:node(.)/self::attribute()/.., .)[1] satisfies
    let $words := local:without-colon($label)
    let $first := local:first($shown)
    let $skipped := substring($first/self::text(), 1, local:skip($shown))
    let $before := local:text-before($first, $skipped, local:bytes($words) + 16)
    return
      exists(local:spellings($before, $words)[not(matches(?after, $local:letter || '|\p{N}'))])
      or exists(local:spellings(local:text($shown), $words))
      or local:is-under($first, $words)
      or exists(local:heading($shown)[local:is-same-label(local:text(.), $words)])
};

(: "Court:" is not the end of "Lower Court:", but it is a label in "Town: Leeds Court: High". :)
declare function local:find-label($node as node(), $text as xs:string, $label as xs:string) as map(*)? {
  let $needs-colon := matches(local:trimmed($label), '[:：]$')
  return head(
    for $found in local:spellings($text, local:without-colon($label))
    let $before := local:trimmed($found?before)
    let $after := local:trimmed-start($found?after)
    where not(matches($before, $local:letter || '$')) or $needs-colon and matches($before, '[:：]')
    where not($needs-colon) or matches(
      if ($after) then $after else local:trimmed-start($node/following::text()[local:is-visible-text(.)][1]),
      '^[:：]')
    return map {
      'node': $node,
      'end': string-length($node) - string-length($found?after),
      'has-colon': matches($after, '^[:：]'),
      'is-whole': matches($after, '^[:：]|^$')
    }
  )
};

declare function local:starts-line($text as node()) as xs:boolean {
  let $previous := $text/preceding::text()[not(local:is-unseen(.))][1]
  return
    $text/preceding::*[local:is-block(.)][1] >> $previous
    or exists((($text | $previous)/ancestor::* except ($text/ancestor::* intersect $previous/ancestor::*))[local:is-block(.)])
};

(: Whether a node begins with another label, marked up as the one that was found. :)
declare function local:is-next-label($label as map(*), $node as node()) as xs:boolean {
  some $text in head(local:visible-texts($node)) satisfies
    let $own := $label?node/..
    let $content := local:trimmed($text)
    let $name := replace($content, '[:：].*', '', 's')
    let $is-set-off := normalize-space($own/@class) or name($own) = ('b', 'strong', 'dt', 'th', 'label')
    return
      name($own) = name($text/..) and normalize-space($own/@class) = normalize-space($text/../@class) and (
        if ($own is $text/.. or not(local:is-same-label(local:text($own), substring($label?node, 1, $label?end))))
        then $label?has-colon and local:bytes($name) < 30
          and matches($content, '^[^:：]*' || $local:letter || '[:：](' || $local:space || '|$)')
          and (local:breaks-line($node) or local:starts-line($text))
        else if ($label?has-colon) then matches($content, '[:：]$')
        else $is-set-off and name($own) != 'td'
      )
};

(: How much of a text is only the colon and space that follow a label. :)
declare function local:lead-in($text as xs:string?) as xs:integer {
  string-length($text) - string-length(replace($text, '^(' || $local:space || '|[:：])+', ''))
};

declare function local:is-blank($node as node()) as xs:boolean {
  if ($node/self::*) then local:is-unseen($node) or name($node) = 'br'
  else not($node/self::text()[local:lead-in(.) < string-length(.)])
};

declare function local:line-from($first as node(), $skip as xs:integer, $label as map(*), $within as item()) as item() {
  if (local:is-block($first)) then $first
  else
    let $stop := $first/following-sibling::node()[
      local:is-block(.) or not(local:holds($within, .)) or local:is-next-label($label, .)][1]
    return local:run(($first, local:siblings-before($first, $stop)), $skip)
};

(: The rest of the label's line, or else what comes next in its row or item. :)
declare function local:value-beside($label as map(*), $within as item()) as item()? {
  let $node := $label?node
  let $skip := $label?end + local:lead-in(substring($node, $label?end + 1))
  return
    if ($skip < string-length($node)) then local:line-from($node, $skip, $label, $within)
    else
      let $around := $node/ancestor-or-self::node() except $node/(ancestor::tr | ancestor::li | ancestor::dd)/ancestor-or-self::node()
      for $next in head($around/following-sibling::node()[not(local:is-blank(.))][1])
      where local:holds($within, $next) and not(local:is-next-label($label, $next))
      return local:line-from($next, local:lead-in($next/self::text()), $label, $within)
};

(: The value beside each place where the label stands. :)
declare function local:after($parts as item()*, $label as xs:string) as item()* {
  local:ordered(
    for $part in $parts
    let $found := local:visible-texts($part) ! local:find-label(., local:content($part, .), $label)
    return $found[?is-whole or not($found?is-whole = true())] ! local:value-beside(., $part)
  )
};
