/// Every way that we know for a page to reach out, and for it to take over the view.
pub const OUTGOING: &str = r#"<!doctype html>
<meta http-equiv="refresh" content="0; url=SITE/refresh">
<link rel="preconnect" href="SITE"><link rel="dns-prefetch" href="SITE"><link rel="icon" href="SITE/icon">
<link rel="prefetch" href="SITE/prefetch"><link rel="preload" as="image" href="SITE/preload">
<link rel="stylesheet" href="SITE/sheet.css"><link rel="stylesheet preconnect" href="page_files/own.css">
<style>
  @import url(SITE/import.css);
  @font-face { font-family: far; src: url(SITE/font.woff) }
  h1 { font-family: far; background: url(SITE/back.png), image-set("SITE/set.png" 1x); cursor: url(SITE/cursor), auto }
  iframe, object, embed, video, svg, img { width: 30px; height: 30px }
</style>
<script src="SITE/script.js"></script>
<script>fetch("SITE/fetch"); document.body.textContent = "Taken over"</script>
<body background="SITE/body.png" onload="location = 'SITE/onload'">
<h1 onmouseover="this.textContent = 'Taken over'">Heading</h1>
<p class="unwanted">Unstyled</p>
<p><a href="SITE/link" ping="SITE/ping">A link</a> <a href="SITE/window" target="_blank">A new window</a>
<form method="post" action="SITE/form"><button formaction="SITE/button">A form</button><input name="appendChild"></form>
<img src="SITE/img.png" srcset="SITE/img2.png 2x" onerror="location = 'SITE/onerror'"><img src="page_files/own.svg">
<picture><source srcset="SITE/source.png"><img></picture><input type="image" src="SITE/input.png">
<iframe src="SITE/frame"></iframe><iframe srcdoc="<link rel=preconnect href=SITE><img src=SITE/srcdoc>"></iframe>
<object data="SITE/object"><param name="src" value="SITE/param"></object><embed src="SITE/embed">
<video autoplay src="SITE/video" poster="SITE/poster"><track default src="SITE/track"></video><audio autoplay src="SITE/audio"></audio>
<svg><image href="SITE/svg.png"/><use href="SITE/use.svg#a"/><rect width="9" height="9" fill="url(SITE/fill.svg#a)"/>
<image width="9" height="9"><set attributeName="href" to="SITE/set.svg"/></image></svg>
"#;
