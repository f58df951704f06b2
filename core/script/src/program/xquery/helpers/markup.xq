declare function local:html-escaped($text as xs:string) as xs:string {
  $text => replace('&amp;', '&amp;amp;') => replace('<', '&amp;lt;') => replace('>', '&amp;gt;')
    => replace('&#xA0;', '&amp;nbsp;')
};

declare function local:markup($part as item(), $nodes as node()*) as xs:string* {
  for $node in $nodes
  let $is-html := not($local:is-json or $node/ancestor::*[name() = ('svg', 'math', 'foreignObject')][1][not(self::foreignObject)])
  return
    if ($node/self::comment()) then '<!--' || $node || '-->'
    else if ($node/self::text() and $is-html and name($node/..) = (
      'script', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'plaintext', 'noscript'))
    then local:content($part, $node)
    else if ($node/self::text()) then local:html-escaped(local:content($part, $node))
    else if ($node/self::*) then (
      '<' || local:name($node),
      for $attribute in $node/(@* except @xml:space)
      let $value := (local:link-in($attribute[not(ends-with(name(), 'srcset'))]), string($attribute))[1]
      return ' ' || local:name($attribute) || '="' || replace(local:html-escaped($value), '"', '&amp;quot;') || '"',
      '>',
      local:markup($part, $node/node()),
      ('</' || local:name($node) || '>')[not($is-html and name($node) = (
        'area', 'base', 'basefont', 'bgsound', 'br', 'col', 'embed', 'frame', 'hr', 'img', 'input',
        'keygen', 'link', 'meta', 'param', 'source', 'track', 'wbr'))]
    )
    else local:markup($part, $node/node())
};

declare function local:outer-html($parts as item()*) as xs:string* {
  for $part in $parts
  return
    if (local:node($part)/self::attribute()) then local:values($part)
    else local:trimmed(string-join(local:markup($part, local:nodes($part))))[.]
};

declare function local:html($parts as item()*) as xs:string* {
  for $part in $parts
  return
    if (local:node($part)/self::*) then local:trimmed(string-join(local:markup($part, local:children($part))))[.]
    else local:outer-html($part)
};

(: The text, with noncharacters for what parts words: U+FDD0 a break, U+FDD1 a line, U+FDD2 a paragraph. :)
declare function local:with-gaps($part as item(), $nodes as node()*) as xs:string* {
  for $node in $nodes[not(self::comment() or local:is-unseen(.))]
  let $gap :=
    if (name($node) = ('td', 'th')) then ' '
    else if (name($node) = ('br', 'li', 'tr', 'tbody', 'thead', 'tfoot', 'dt', 'dd', 'div', 'option')) then '&#xFDD1;'
    else '&#xFDD2;'[local:is-block($node)]
  return
    if ($node/self::br) then '&#xFDD0;'
    else if (not($node/self::text())) then ($gap, local:with-gaps($part, $node/node()), $gap)
    else translate(local:content($part, $node), '&#xA;', if ($node/(ancestor::pre | ancestor::textarea)) then '&#xFDD0;' else ' ')
};

(: The text with its breaks. One break after another, or after the end of a line, leaves a line empty. :)
declare function local:text-in-paragraphs($parts as item()*) as xs:string* {
  for $part in $parts
  let $marked := local:collapsed(string-join(local:with-gaps($part, local:nodes($part))))
  let $pieces := analyze-string($marked, ' ?[&#xFDD0;-&#xFDD2;][ &#xFDD0;-&#xFDD2;]*')/*
  return
    if (local:node($part)/self::attribute()) then local:values($part)
    else local:trimmed(string-join($pieces ! (
      if (self::fn:non-match) then string()
      else if (matches(., '&#xFDD2;|[^ ].*&#xFDD0;')) then '&#xA;&#xA;'
      else '&#xA;')))[.]
};
