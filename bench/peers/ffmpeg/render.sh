#!/usr/bin/env bash
# render.sh WORKLOAD OUT, run in the folder that holds media/. One ffmpeg process per render.
set -euo pipefail
work=$1 out=$2
t=$(mktemp -d); trap 'rm -rf "$t"' EXIT
bold=fontfile=media/Inter-ExtraBold.otf regular=fontfile=media/Inter-Regular.otf
enc=(-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p -r 30 -c:a aac -b:a 128k)
[[ $out = *.nut ]] && enc=(-c:v rawvideo -pix_fmt yuv420p -r 30 -c:a pcm_s16le) # unencoded, for the encode-only floor
lin() { echo "clip((t-$1)/$2,0,1)"; }            # start length: 0 to 1
rest() { echo "pow(1-$(lin "$1" "$2"),3)"; }     # start length: 1 to 0, ease-out-cubic
hold=loop=-1:1,setpts=N/30/TB                    # draw once, then repeat
# size colour alpha(0-255) corner-radius: one antialiased rounded square
sprite() { echo "color=$2:s=64x64:r=30,trim=end_frame=1,format=rgba,scale=$1:$1,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='$3*clip(0.5+$4-hypot(max(abs(X+0.5-W/2)-W/2+$4,0),max(abs(Y+0.5-H/2)-H/2+$4,0)),0,1)'"; }

# a b c, and the frames of a and of b where the next begins. xfade works in 4:4:4, so it gets only the overlaps.
fades() {
  local z=setpts=PTS-STARTPTS x=xfade=duration=0.5:offset=0,format=yuv420p
  echo "[$1]split[fa][fb];[$2]split=3[fc][fd][fe];[$3]split[ff][fg];[fa]trim=end_frame=$4[k1];[fb]trim=start_frame=$4,$z,fps=30,scale[xa];"
  echo "[fc]trim=end_frame=15,fps=30,scale[xb];[fd]trim=start_frame=15:end_frame=$5,${z}[k3];[fe]trim=start_frame=$5,$z,fps=30,scale[xc];"
  echo "[ff]trim=end_frame=15,fps=30,scale[xd];[fg]trim=start_frame=15,${z}[k5];[xa][xb]$x,trim=end_frame=15[k2];[xc][xd]$x,trim=end_frame=15[k4];"
  echo "[k1][k2][k3][k4][k5]concat=5,setpts=N/30/TB"
}

# n seconds colour0 colour1 subline, then x|word: drawtext has no layout, so these were measured by hand
scene() {
  local n=$1 d=$2 i=0 x word w s
  echo "color=$3:s=1920x2:r=30,trim=end_frame=1,format=gbrp,geq=$(for s in r:16 g:8 b:0; do
    printf "%s='lerp(%d,%d,X/W)':" "${s%:*}" $(($3 >> ${s#*:} & 255)) $(($4 >> ${s#*:} & 255)); done)i=n,scale=1920:1080,format=yuv420p,setsar=1,$hold,trim=duration=${d}[bg$n];"
  echo "$(sprite 360 white 38 180),format=yuva420p,${hold}[disc$n];"
  echo "$(sprite 220 white 64 32),pad=320:320:50:50:white@0,$hold,rotate='PI/4*(1-$(rest 0 1.8))':c=white@0[tile$n];"
  echo "color=0xffd60a@0:s=320x12:r=30,format=rgba[t$n];color=0xffd60a:s=320x12:r=30[y$n];[t$n][y$n]overlay=x='-320*$(rest 0.8 0.8)':format=rgb[bar$n];"
  echo "[bg$n][disc$n]overlay='1400+500*$(rest 0 1.8)':80:shortest=1[a$n];[a$n][tile$n]overlay=1450:'670+380*$(rest 0 1.8)':shortest=1[b$n];"
  echo "[b$n][bar$n]overlay=160:680:shortest=1,drawtext=$regular:text='$5':fontsize=52:fontcolor=0xe2e8f0:x=160:y=620-max_glyph_a:alpha='$(lin 1 0.5)'"
  for w in "${@:6}"; do
    x=${w%%|*} word=${w#*|} s="(0.3+0.12*$((i++)))"
    echo ",drawtext=$bold:text='$word':fontsize=120:fontcolor=white:x=160+$x:y='516-max_glyph_a+60*$(rest "$s" 0.5)':alpha='1-$(rest "$s" 0.5)'"
  done
}
scene1() { scene 1 3.5 0x1e1b4b 0x7c3aed "One small binary does all the work" "0|Ship" "292|videos" "716|in" "852|seconds"; }
titles() {
  scene1; echo "[s1];"
  scene 2 4 0x082f49 0x0891b2 "Every frame is drawn on your machine" "0|No" "188|browser," "730|no" "906|cloud"; echo "[s2];"
  scene 3 3.5 0x4c0519 0xea580c "Describe it once, render it anywhere" "0|Just" "288|write" "621|the" "845|scene"; echo "[s3];"
  fades s1 s2 s3 90 105; echo "[v]"
}
still() { hold=setpts=2.5/TB; scene1; echo "[v]"; }

# input frames scale0 scale1 x0 x1. zoompan moves in whole pixels, so it is fed a 2x picture.
photo() {
  echo "[$1]crop=ih*9/16:ih,scale=2160:3840:out_range=tv,format=yuv420p,zoompan=d=$2:s=1080x1920:fps=30:z='lerp($3,$4,on/$2)'"
  echo ":x='iw/2-(iw/2+2*lerp($5,$6,on/$2))/zoom':y='ih/2-ih/2/zoom',setsar=1[p$1];"
}
reel() {
  photo 0 165 1 1.15 0 -60; photo 1 165 1.15 1 60 0; photo 2 150 1 1.15 0 60
  fades p0 p1 p2 150 150; echo "[photos];"
  echo "color=white:s=900x220:r=30,trim=end_frame=1,format=rgba,geq=r=255:g=255:b=255:a='255*clip(28.5-hypot(max(abs(X-449.5)-422,0),max(abs(Y-109.5)-82,0)),0,1)',split[card][s];"
  echo "[s]colorchannelmixer=rr=0:gg=0:bb=0:aa=0.5,pad=1080:420:90:96:black@0,gblur=24:steps=3[shadow];[shadow][card]overlay=90:80:format=rgb,"
  echo "drawtext=$bold:text='A walk in the garden':fontsize=64:fontcolor=0x0f172a:x=140:y=182-max_glyph_a,"
  echo "drawtext=$regular:text='Three small things worth a look':fontsize=40:fontcolor=0x475569:x=140:y=249-max_glyph_a,"
  echo "format=yuva420p,$hold,fade=in:st=1:d=0.6:alpha=1,fade=out:st=13.5:d=0.5:alpha=1[third];"
  echo "[photos][third]overlay=0:'1400+80*$(rest 1 0.6)':shortest=1[v];[3]volume=0.6,afade=out:st=14:d=1[a]"
}

captions() {
  local n=0 i k line words text from to colour
  { printf '[Script Info]\nScriptType: v4.00+\nPlayResX: 1080\nPlayResY: 1920\nScaledBorderAndShadow: yes\nKerning: yes\n[V4+ Styles]\n'
    printf 'Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BorderStyle, Outline, Shadow, Alignment, MarginV\n'
    printf 'Style: Default,Inter-ExtraBold,116,&H00FFFFFF,&H00000000,1,8,0,8,1400\n[Events]\nFormat: Layer, Start, End, Style, Text\n'
    for line in "This is Snow" "and she waits" "all day long" "for one walk" "down the hill" "past the park" "then back home" "for a nap"; do
      read -ra words <<<"$line"
      for i in 0 1 2 3; do
        [ $i = 3 ] && [ $n != 24 ] && continue
        text='' from=$((25 + 40 * n)) to=$((65 + 40 * n)) n=$((n + 1))
        for k in 0 1 2; do
          colour='\c&HFFFFFF&'; ((k == i)) && colour='\c&H0AD6FF&'; ((k > i)) && colour='\alpha&HFF&'
          text+="{$colour}${words[k]} "
        done
        printf 'Dialogue: 0,0:00:%02d.%02d,0:00:%02d.%02d,Default,%s\n' $((from / 100)) $((from % 100)) $((to / 100)) $((to % 100)) "${text% }"
      done
    done; } >"$t/words.ass"
  mkdir "$t/fonts" && cp media/*.otf "$t/fonts"
  echo "[0:v]crop=ih*9/16+1:ih,scale=1080:1920:flags=bilinear,setsar=1,ass=$t/words.ass:fontsdir=$t/fonts[c];"
  echo "color=0xffd60a:s=1080x24:r=30[bar];[c][bar]overlay='108*t-1080':1896:shortest=1[v];[0:a]anull[a]"
}

# 503 chained overlays. The glow is blurred at quarter size; shapes land on even pixels.
dense() {
  local glow=(0x7c3aed 0x0891b2 0xbe185d) colours=(0xf43f5e 0xf59e0b 0x22c55e 0x38bdf8 0xa78bfa) j k size a
  echo "color=0x0b1020:s=480x270:r=30:d=5,format=yuv444p[g0];"
  for k in 0 1 2; do
    echo "$(sprite 125 "${glow[k]}" 255 62.5)[d$k];[g$k][d$k]overlay='178+125*cos(t+$k*2.1)':'73+50*sin(t+$k*2.1)':format=yuv444[g$((k + 1))];"
  done
  echo "[g3]gblur=15:steps=3,scale=1920:1080:flags=bilinear,format=yuv420p[m0];"
  for ((j = 0; j < 500; j++)); do
    size=$((20 + j * 37 % 61)) a="$j*2.4+t*(0.3+$((j % 7))*0.1)"
    if ((j / 100 % 2)); then
      echo "$(sprite $size "${colours[j / 100]}" 128 0.5),$hold,rotate='($j*10+t*90)*PI/180':ow=$((size * 3 / 2)):oh=ow:c=${colours[j / 100]}@0[s$j];"
    else echo "$(sprite $size "${colours[j / 100]}" 128 "W/2")[s$j];"; fi
    echo "[m$j][s$j]overlay='961-w/2+$((100 + j * 53 % 800))*cos($a)':'541-h/2+$((60 + j * 29 % 440))*sin($a)'[m$((j + 1))];"
  done
  echo "[m500]drawtext=$bold:text='%{eif\\:n+1\\:d}':fontsize=160:fontcolor=white:x=80:y=214-max_glyph_a[v]"
}

"$work" | tr -d '\n' >"$t/graph"
graph=(-filter_complex_script "$t/graph" -map '[v]')
case $work in
  titles) args=("${graph[@]}" -t 10 "${enc[@]}") ;;
  dense) args=("${graph[@]}" -t 5 "${enc[@]}") ;;
  still) args=("${graph[@]}" -frames:v 1) ;;
  reel) args=(-i media/photo1.jpg -i media/photo2.jpg -i media/photo3.jpg -i media/music.mp3 "${graph[@]}" -map '[a]' -t 15 "${enc[@]}") ;;
  captions) args=(-i media/clip.mp4 "${graph[@]}" -map '[a]' -t 10 "${enc[@]}") ;;
esac
ffmpeg -v error -nostdin -y "${args[@]}" "$out"
