declare variable $local:is-json := exists(/json);

declare variable $local:space := '[\s\p{Z}&#x85;]';

declare variable $local:letter := '[\p{L}\p{Nl}\p{Mc}]';

declare function local:collapsed($text as xs:string?) as xs:string {
  normalize-space(replace($text, $local:space, ' '))
};

declare function local:trimmed-start($text as xs:string?) as xs:string {
  replace($text, '^' || $local:space || '+', '')
};

declare function local:trimmed($text as xs:string?) as xs:string {
  replace(local:trimmed-start($text), $local:space || '+$', '')
};

declare function local:is-block($node as node()?) as xs:boolean {
  exists($node/self::*[$local:is-json or name() = (
    'address', 'article', 'aside', 'blockquote', 'body', 'br', 'caption', 'center', 'dd', 'details',
    'dialog', 'dir', 'div', 'dl', 'dt', 'fieldset', 'figcaption', 'figure', 'footer', 'form', 'h1',
    'h2', 'h3', 'h4', 'h5', 'h6', 'header', 'hgroup', 'hr', 'legend', 'li', 'main', 'menu', 'nav',
    'ol', 'optgroup', 'option', 'p', 'pre', 'section', 'summary', 'table', 'tbody', 'td', 'textarea',
    'tfoot', 'th', 'thead', 'title', 'tr', 'ul')])
};

declare function local:is-unseen($node as node()?) as xs:boolean {
  not($local:is-json) and exists($node/ancestor-or-self::*[
    name() = ('script', 'style', 'noscript', 'iframe', 'noembed', 'noframes')])
};

declare function local:is-visible-text($node as node()) as xs:boolean {
  $node instance of text() and local:trimmed-start($node) and not(local:is-unseen($node))
};

declare function local:visible-texts($part as item()) as node()* {
  local:nodes($part)/descendant-or-self::text()[local:is-visible-text(.)]
};

declare function local:has-text($part as item()) as xs:boolean {
  some $text in local:visible-texts($part) satisfies local:trimmed-start(local:content($part, $text))
};

declare function local:words($node as node()) as xs:string* {
  if ($node instance of text()) then string($node)
  else if (local:is-unseen($node)) then ()
  else if (local:is-block($node)) then (' ', $node/node() ! local:words(.), ' ')
  else $node/node() ! local:words(.)
};

(: What a person sees in the first part: no scripts or styles, and a space where a block parts words. :)
declare function local:text($parts as item()*) as xs:string {
  let $part := head($parts)
  return local:collapsed(
    if (local:node($part)[not(node()) or local:is-unseen(.)]) then local:string($part)
    else if (local:is-unseen(local:first($part)/..)) then ''
    else substring(string-join(local:nodes($part) ! local:words(.)), local:skip($part) + 1)
  )
};

(: What `wrapsmith tree` notes beside the tree: the page's address, and where its links lead. :)
declare variable $local:notes := parse-json(/processing-instruction(wrapsmith));

declare function local:link-in($node as node()?) as xs:string? {
  $node/self::attribute() ! $local:notes?links(name() || '=' || .)
};

(: The text of each part that has any. A link comes out absolute. :)
declare function local:values($parts as item()*) as xs:string* {
  ($parts ! (local:link-in(local:node(.)), local:text(.))[1])[.]
};
