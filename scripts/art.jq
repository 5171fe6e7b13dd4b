# From Iconify's Fluent Emoji Flat and Emojibase: each illustration's tags and layers. A layer is a colour, a path and a fill rule.
# Glints, which are translucent or turned ellipses, are left out.
def attribute($name): (capture(" \($name)=\"(?<value>[^\"]*)\"") | .value) // null;

# Any of SVG's plain shapes as path data.
def outline:
  def number($name): attribute($name) // "0" | tonumber;
  def turn($x; $y; $rx; $ry): "A\($rx) \($ry) 0 0 1 \($x) \($y)";
  if startswith("<path") then attribute("d")
  elif startswith("<rect") then
    [number("x", "y", "width", "height", "rx")] as [$x, $y, $w, $h, $r]
    | "M\($x + $r) \($y)H\($x + $w - $r)" + turn($x + $w; $y + $r; $r; $r) + "V\($y + $h - $r)" + turn($x + $w - $r; $y + $h; $r; $r)
      + "H\($x + $r)" + turn($x; $y + $h - $r; $r; $r) + "V\($y + $r)" + turn($x + $r; $y; $r; $r) + "Z"
  else
    [number("cx", "cy"), number("r") + number("rx"), number("r") + number("ry")] as [$x, $y, $rx, $ry]
    | "M\($x - $rx) \($y)" + turn($x + $rx; $y; $rx; $ry) + turn($x - $rx; $y; $rx; $ry) + "Z"
  end;

($kinds[0].categories | del(.Flags, .Symbols) | [.[][]]) as $names
| ($words[0] | map({key: (.hexcode | ascii_downcase | gsub("-fe0f"; "")), value: .tags}) | from_entries) as $tags
| ($chars[0] | to_entries | map({key: .value, value: $tags[.key | gsub("-fe0f"; "")]}) | map(select(.value)) | from_entries) as $tags
| .icons as $icons
# The set's own sun reads as a cog once it loses its yellow, so one with rays is drawn here.
| ([range(12) as $ray | [[-0.15, 10.4], [0, 15.2], [0.15, 10.4]]
    | map(($ray * 0.5236 + .[0]) as $turn | [16 + .[1] * ($turn | sin), 16 - .[1] * ($turn | cos)] | map(. * 100 | round / 100) | join(" "))
    | "M\(join("L"))Z"] | add) as $rays
| ($icons | .sun.body = "<path fill=\"#ff822d\" d=\"\($rays)\"/><path fill=\"#fcd53f\" d=\"M7 16a9 9 0 0 1 18 0a9 9 0 0 1-18 0Z\"/>") as $icons
# A palette replaces the colours, so those that differ only in colour are left out. So are bare heads, and faces that mean a mood.
| [ $names[]
    | select(test("-(dark|light|medium)$|^(wo)?m[ae]n-|^family|^kiss|^couple|facing-right|oclock|-thirty|^middle-|^pile-|^coin$|^(new|full|wa[nx]ing-.*|.*-quarter)-moon") | not)
    | select(test("^(black|blue|brown|green|grey|light-blue|orange|pink|purple|white|yellow)-heart$") | not)
    | select(test("^(person|boy|girl|child|baby|old-.*|older-person|person-(bald|beard|.*-hair))$") | not)
    | select(IN($kinds[0].categories["Smileys & Emotion"][]) and test("face|cat") and . != "grinning-face" | not)
    | {key: ., value: $icons[.].body}
    | select(.value and (.value | test("^(<g [^>]*>)?(<(path|rect|circle|ellipse) [^>]*>)+(</g>)?$") and (test("^<g [^>]*opacity|stroke|<(g|path|rect|circle) [^>]*transform|url") | not)))
    | (.value | (capture("^(?<g><g [^>]*>)").g // "")) as $group
    | .value = {
        tags: ($tags[.key] // []),
        layers: [
          .value | scan("<(?:path|rect|circle|ellipse) [^>]*>") | select(test("opacity|transform") | not) | . + $group
          | [attribute("fill"), outline, attribute("fill-rule") == "evenodd"] | select(.[0] != "none")
        ]
      }
  ]
| sort_by(.key) | "{", (map("\(.key | tojson): \(.value | tojson)") | join(",\n")), "}"
