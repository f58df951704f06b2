(: For each case in the folder, writes what the engine gave, what Saxon gave and what BaseX gives, a node a line. :)
declare variable $folder external;

declare function local:lines($node as node(), $above as xs:string) as xs:string* {
  let $path := $above || '/' || name($node)
  return (
    $path || '=' || $node/self::text(),
    sort($node/@* ! ($path || '/@' || name() || '=' || .)),
    $node/node()[self::* or normalize-space()] ! local:lines(., $path)
  )
};

for $name in file:list($folder, false(), '*.xq') ! ($folder || '/' || substring-before(., '.xq'))
let $bindings := map { '': doc($name || '.xml'), 'given': 'by <the> caller' }
return (
  file:write-text-lines($name || '.wanted', local:lines(doc($name || '.run')/*, '')),
  file:write-text-lines($name || '.Saxon', local:lines(doc($name || '.out')/*, '')),
  file:write-text-lines($name || '.BaseX',
    try { local:lines(xquery:eval(file:read-text($name || '.xq'), $bindings), '') }
    catch * { 'line ' || $err:line-number || ': ' || $err:description })
)
