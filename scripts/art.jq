# From Iconify's Fluent Emoji Flat and Emojibase: each illustration's tags and layers. A layer is a colour, a path and a fill rule.
def attribute($name): (capture(" \($name)=\"(?<value>[^\"]*)\"") | .value) // null;

($kinds[0].categories | del(.Flags, .Symbols) | [.[][]]) as $names
| ($words[0] | map({key: (.hexcode | ascii_downcase | gsub("-fe0f"; "")), value: .tags}) | from_entries) as $tags
| ($chars[0] | to_entries | map({key: .value, value: $tags[.key | gsub("-fe0f"; "")]}) | map(select(.value)) | from_entries) as $tags
| .icons as $icons
# A palette replaces the colours, so those that differ only in colour are left out. So are faces that mean a mood.
| [ $names[]
    | select(test("-(dark|light|medium)$|^(wo)?m[ae]n-|^family|^kiss|^couple|facing-right|oclock|-thirty|^middle-|^pile-") | not)
    | select(test("^(black|blue|brown|green|grey|light-blue|orange|pink|purple|white|yellow)-heart$") | not)
    | select(IN($kinds[0].categories["Smileys & Emotion"][]) and test("face|cat") and . != "grinning-face" | not)
    | {key: ., value: $icons[.].body}
    | select(.value and (.value | test("^(<g [^>]*>)?(<path [^>]*>)+(</g>)?$") and (test("opacity|stroke|transform|url") | not)))
    | (.value | (capture("^(?<g><g [^>]*>)").g // "")) as $group
    | .value = {
        tags: ($tags[.key] // []),
        layers: [
          .value | scan("<path [^>]*>") | . + $group
          | [attribute("fill"), attribute("d"), attribute("fill-rule") == "evenodd"] | select(.[0] != "none")
        ]
      }
  ]
| sort_by(.key) | "{", (map("\(.key | tojson): \(.value | tojson)") | join(",\n")), "}"
